"""What the game's own exports say of a pair beyond its texts and label. It is checked like any input."""

from datetime import date, datetime, time
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from game.dataset.collections import LONGEST_NAME
from game.importing.cells import LONGEST_ID, Unusable

CHECK = "model-labelled check"

Label = Literal["entailment", "neutral", "contradiction", "nonsense", "not_entailment"]
Name = Annotated[str, Field(min_length=1, max_length=LONGEST_ID, pattern=r"^[^\x00-\x1f]+$")]
CollectionName = Annotated[str, Field(max_length=LONGEST_NAME, pattern=r"^[^\p{C}\s][^\p{C}]*$")]
Share = Annotated[float, Field(ge=0, le=1)]


def _listed(value: object) -> object:
    return value.split("+") if isinstance(value, str) else value  # as CSV has lists


class Origin(BaseModel):
    collection: CollectionName
    id: Name | None = None
    story_id: Name | None = None
    licence: Name | None = None


class Step(BaseModel):
    model_config = ConfigDict(extra="allow")

    module: Name
    version: int | str
    rule: str
    relation: str


class Provenance(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    family: Name | None = None
    status: Literal["open", "settled", "disputed"] | None = None
    settled_by: Literal["votes", "researcher", "import"] | None = None
    confidence: Share | None = None
    distribution: dict[Label, Share] | None = None
    collections: Annotated[list[CollectionName], BeforeValidator(_listed), Field(max_length=50)] = []
    source_ids: Annotated[list[Origin], Field(max_length=50)] = []
    source: Literal["watson", "correction", "admin", "import", "model-labelled check"] = "import"
    expected: Label | None = None
    steps: list[Step] = []
    score: float | None = None
    settings_version: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    created: date | None = None
    language: Name | None = None
    withheld: bool = False

    @property
    def origins(self) -> list[Origin]:
        return self.source_ids or [Origin(collection=name) for name in self.collections]

    @property
    def created_at(self) -> datetime | None:
        return datetime.combine(self.created, time.min) if self.created else None


def provenance_in(cells: dict[str, Any]) -> Provenance | None:
    """None for a row from elsewhere, where columns such as `source` and `status` mean something else."""
    if "settled_by" not in cells:
        return None
    try:
        return Provenance.model_validate(
            {name: cell for name, cell in cells.items() if cell not in ("", None)}
        )
    except ValidationError as error:
        problem = error.errors()[0]
        raise Unusable(
            f"The column {problem['loc'][0]} is not as an export writes it: {problem['msg']}."
        ) from error
