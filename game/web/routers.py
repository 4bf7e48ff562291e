"""Every domain's routes. The game loop comes first, since paths are tried in order."""

from game.exporting import routes as exporting
from game.feedback import routes as feedback
from game.importing import routes as importing
from game.moderation import routes as moderation
from game.play import pages as play_pages
from game.play import routes as play
from game.players import routes as players
from game.players import token_routes as tokens
from game.reports import routes as reports
from game.research import routes as research
from game.rounds import admin_routes as proposals
from game.rounds import routes as rounds
from game.senses import routes as senses
from game.studies import routes as studies
from game.tuning import routes as tuning
from game.workbench import routes as workbench

ROUTERS = [
    domain.router
    for domain in (
        play,
        play_pages,
        rounds,
        players,
        tokens,
        studies,
        importing,
        exporting,
        research,
        senses,
        moderation,
        feedback,
        reports,
        workbench,
        tuning,
        proposals,
    )
]
