"""How a setting is declared, and the settings that every chapter has."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from hebbnb.data.words import language_code
from hebbnb.limits import Seed

# The name of a file or folder to read, or "" for none. Its content is part of every cache key.
InputPath = Annotated[str, "input path"]
Language = Annotated[str, Field(min_length=2), AfterValidator(language_code)]


def setting(default: Any, description: str, quick: Any = None) -> Any:
    """A default, a short description, and the smaller value that the quick preset uses."""
    extra = None if quick is None else {"quick": quick}
    return Field(default, description=description, json_schema_extra=extra)


class Group(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Run(Group):
    """Every chapter"""

    preset: Literal["default", "quick"] = setting(
        "default", "quick shrinks every setting left at its default"
    )
    data: Literal["auto", "real", "generated"] = setting(
        "auto", "real, generated, or auto: real if it can be had"
    )
    seed: Seed = setting(0, "the first random seed")
    repeats: Annotated[int, Field(ge=2, le=100)] = setting(3, "how many seeds a claim is judged on")

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.repeats)
