from game.importing.tables import imports
from game.storage.tables import stories
from game.tuning import drafts, history


def change(database, **edits):
    with database.write() as tx:
        draft = drafts.draft(tx.in_force.live, drafts.Edits(**edits))
        history.apply(tx, draft, history.Author(login="mycroft"), based_on=tx.in_force.newest)


def hide_in_an_import(database, story_id):
    with database.write() as tx:
        tx.update(
            stories, story_id, import_id=tx.insert(imports, kind="stories", file="a.csv", created_at=tx.now)
        )
