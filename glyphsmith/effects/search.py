"""Finding which effects a set of samples has."""

from collections.abc import Callable
from dataclasses import dataclass

from glyphsmith.effects import hand, hollow, pixel, shadow, stencil
from glyphsmith.effects.canvas import Effect, Samples
from glyphsmith.fit.choose import telling
from glyphsmith.shape import Shape

_LEAST_SAMPLES, _SEARCHED_SAMPLES = 3, 10


@dataclass(frozen=True)
class Effects:
    chain: tuple[Effect, ...]
    """In the order in which they are put on."""
    plain_samples: Samples

    @property
    def gridded(self) -> bool:
        return any(isinstance(effect, pixel.Pixels) for effect in self.chain)

    @property
    def mechanical(self) -> bool:
        """Whether the plain samples only look handwritten because of what was taken off them."""
        return self.gridded or [type(effect) for effect in self.chain] == [stencil.Stencil]

    def applied(self, char: str, shape: Shape, square: bool) -> Shape:
        for effect in self.chain:
            shape = effect.applied(char, shape, square) or shape
        return shape


def effects_in(samples: Samples) -> Effects:
    chain: list[Effect] = []
    searches: tuple[list[Callable[[Samples], Effect | None]], ...] = (
        [pixel.found_in, hollow.found_in, shadow.found_in, stencil.found_in, hand.roughness_in],
        [hand.wander_in],
    )
    for rivals, count in zip(searches, (_SEARCHED_SAMPLES, len(samples)), strict=True):
        shown = max((telling(samples, wide, count) for wide in (False, True)), key=len)
        if len(shown) < _LEAST_SAMPLES:
            break
        if effect := next(filter(None, (search(shown) for search in rivals)), None):
            plain = {c: body for c, shape in samples.items() if (body := effect.removed(shape))}
            if plain:
                chain.insert(0, effect)
                samples = plain
            if isinstance(effect, pixel.Pixels):
                break
    return Effects(tuple(chain), samples)
