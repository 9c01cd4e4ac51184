"""The network. B counts boards, T tokens, and S or M the points on each board.

A large encoder reads the board once a game, 64 learned tokens read the probes and the cuts once a
turn, and a light decoder runs for each coordinate of each point.
"""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from haithem.files.errors import InputError
from haithem.llam import betas
from haithem.llam.archive import (
    AT_LIMIT,
    FOLLOW_LOGIT,
    MARGINS,
    OFF_BAND,
    OUTCOME,
    PARENT_LOGIT,
    SHORTFALL,
    STANDING,
)
from haithem.llam.arrays import (
    Tensor,
    floats,
    join,
    library,
    log_softmax,
    only,
    pick,
    places,
    silu,
    softmax,
)
from haithem.llam.layers import HEADS, Layers, Weights, scores
from haithem.llam.settings import Size
from haithem.llam.space import Group
from haithem.llam.tokens import CUTS_OFF, FEATURES, KNOWN_CUTS, Type

LATENTS = 64
ONE_BY_ONE = 24  # coordinates; later ones are drawn in blocks, each given all earlier blocks
BLOCK = 12
_PAIR = 6
_WAVES = 8


SIZES: Mapping[Size, tuple[int, int, int]] = {
    "tiny": (32, 1, 32),
    "small": (256, 4, 96),
    "medium": (644, 7, 256),
}
"""The width and depth of the encoder, and the width of the decoder."""


class BoardTensors(NamedTuple):
    """`Tokens`, padded with zeros. The features are followed by the bounds of `Space`."""

    features: Tensor
    legs: Tensor
    sectors: Tensor


class Encoded(NamedTuple):
    """What the decoder needs of a board."""

    tokens: Tensor  # (B, T, encoder width)
    own: Tensor  # (B, T, decoder width)
    pairs: Tensor  # (B, T, T, _PAIR): how two tokens' multiplets are related
    earlier: Tensor  # (B, HEADS, T, T): attention to the coordinates that are drawn before
    others: Tensor  # likewise, to all coordinates
    real: Tensor  # (B, T): not padding
    coordinate: Tensor
    free: Tensor
    candidate: Tensor  # may be the lead
    active: Tensor  # (B, cuts)


class Parents(NamedTuple):
    """Probes to step from: (B, M, ...) each."""

    lead: Tensor
    relic: Tensor
    unit: Tensor
    outcome: Tensor
    standing: Tensor


class Directions(NamedTuple):
    """For each parent and direction: (B, M, len(Group) + T, ...) each."""

    hidden: Tensor
    move_logits: Tensor
    knob_logits: Tensor
    slopes: Tensor  # dex of Ω per stride


class Forecast(NamedTuple):
    """What is expected of each step: (B, M, ...) each."""

    worth: Tensor  # a logit: 1 stands for an allowed point, and less for one that is nearly so
    other_mechanism: Tensor  # a logit
    change: Tensor  # dex of sigma_si_p and sigmav
    spread: Tensor  # the scale of a logistic distribution around that


class Network:
    """Proposes starting points, parents and steps, and predicts how Ω answers a step.

    It takes and gives arrays of the library that holds its weights. A generator draws new weights.
    """

    def __init__(self, size: Size, weights: Weights | np.random.Generator) -> None:
        self.size = size
        width, depth, light = SIZES[size]
        make = Layers(weights)
        self.embed = make.mlp("embed", FEATURES + 2, width, width)
        self.pair_bias = make.linear("pair_bias", _PAIR, HEADS * (depth + 1))
        self.encoder = [make.block(f"encoder.{index}", width) for index in range(depth)]
        self.encoder_norm = make.norm("encoder_norm", width)
        self.own = make.linear("own", width, light)
        self.query_key = make.linear("query_key", width, 2 * light)

        self.latents = make.table("latents", LATENTS, width)
        self.probe = make.mlp("probe", OUTCOME, light, light)
        self.clock = make.mlp("clock", 4, light, light)
        self.read_probes = make.attention("read_probes", width, light)
        self.cuts = make.table("cuts", len(KNOWN_CUTS), light)
        self.cut_margins = make.linear("cut_margins", 4, light)
        self.read_cuts = make.attention("read_cuts", width, light)
        self.read_board = make.block("read_board", width)
        self.summary_norm = make.norm("summary.0", width)
        self.summary = make.linear("summary.1", width, light)

        self.lead, self.fresh = (make.head(name, light, 1) for name in ("lead", "fresh"))
        self.pool = make.head("pool", light, 2)
        self.parent = make.mlp("parent", OUTCOME + STANDING, light, light)
        self.value, self.scale = (make.linear(n, 2 * _WAVES + 1, light) for n in ("value", "scale"))
        self.focus, self.relic_focus, self.from_earlier, self.from_others = (
            make.linear(name, light, light)
            for name in ("focus", "relic_focus", "from_earlier", "from_others")
        )
        self.relation = make.linear("relation", _PAIR, light)
        self.relic_relation = make.linear("relic_relation", _PAIR, light)
        self.message, self.step = (make.linear(n, light, light) for n in ("message.1", "step.1"))
        self.start = make.head("start", light, betas.OUTPUTS)
        self.groups = make.table("groups", len(Group), light)
        self.direction = make.head("direction", light, 3)
        self.move = make.head("move", light, betas.OUTPUTS + light)
        self.taken = make.mlp("taken", 2 * light + 4 * _WAVES + 2, 2 * light, light)
        self.ahead = make.head("ahead", light, 8)
        self.weights = make.weights

    def encode(self, board: BoardTensors) -> Encoded:
        """Read boards."""
        features = board.features
        real = features[..., : len(Type)].sum(-1) > 0
        coordinate = real & (features[..., Type.CONTEXT] == 0)
        pairs = _pairs(board)
        biases = library(pairs).moveaxis(4 * self.pair_bias(pairs), 3, 1)
        tokens = self.embed(features)
        for index, block in enumerate(self.encoder):
            bias = biases[:, HEADS * index : HEADS * (index + 1)]
            tokens = block(tokens, tokens, bias + only(real)[:, None, None])
        tokens = self.encoder_norm(tokens)
        own, both = self.own(tokens), self.query_key(tokens)
        logits = scores(both[..., : own.shape[-1]], both[..., own.shape[-1] :]) + biases[:, -HEADS:]
        logits = logits + only(coordinate)[:, None, None]
        rank = places(tokens.shape[1], tokens)
        rank = rank.clip(max=ONE_BY_ONE) + (rank - ONE_BY_ONE).clip(min=0) // BLOCK
        before = rank < rank[:, None]
        earlier = softmax(logits + only(before)) * before
        flags = real, coordinate, features[..., Type.FREE] > 0, features[..., len(Type)] > 0
        active = features[:, 0, CUTS_OFF] == 0
        return Encoded(tokens, own, pairs, earlier, softmax(logits), *flags, active)

    def state(
        self, board: Encoded, outcomes: Tensor, leads: Tensor, seen: Tensor, turns_left: Tensor
    ) -> Tensor:
        """Sum up the probes that are `seen`, (B, N), and the turns left, as (B, 1, width)."""
        count, left = floats(seen).sum(1)[:, None], floats(turns_left)[:, None]
        played = library(count).log1p(count.clip(max=2000) / 64)
        times = [floats(left == 1), floats(left == 2), left.clip(max=5) / 5, played]
        clock = self.clock(join(times))[:, None]
        probes = join([clock, self.probe(outcomes) + pick(board.own, leads) / 2], 1)
        shown = only(join([left > 0, seen]))[:, None, None]
        latents = self.read_probes(self.latents[None], probes, shown)
        cuts = silu(self.cuts + self.cut_margins(_cut_margins(outcomes, seen)))
        latents = self.read_cuts(latents, cuts, only(board.active)[:, None, None])
        latents = self.read_board(latents, board.tokens, only(board.real)[:, None, None])
        return self.summary(self.summary_norm(latents.mean(1)))[:, None] + clock

    def lead_logits(self, board: Encoded, state: Tensor) -> Tensor:
        """Which multiplet a starting point has as its lightest: (B, 1, T)."""
        return (self.lead(board.own + state)[..., 0] + only(board.candidate))[:, None]

    def start_log_probs(self, board: Encoded, state: Tensor, lead: Tensor, unit: Tensor) -> Tensor:
        """The log density of each coordinate given the earlier ones, (B, S, T), in PyTorch.

        The lead's own mass is no choice, so its place holds the log probability of the lead.
        """
        place = places(unit.shape[-1], lead)
        is_lead = lead[..., None] == place
        waves = _waves(unit * ~is_lead)
        base = self._base(board, state, lead) + (place[:, None] > 0) * self.scale(waves[:, :, :1])
        context = _gather(board.earlier, self._message(base + self.value(waves)))
        density = betas.log_density(self.start(base + self.from_earlier(context)), unit)
        logits = self.lead_logits(board, state).expand(-1, lead.shape[1], -1)
        return betas.log_chance(logits, lead)[..., None].where(is_lead, density)

    def draw_starts(
        self,
        board: Encoded,
        state: Tensor,
        count: int,
        bounds: np.ndarray,
        rng: np.random.Generator,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Leads and unit coordinates on one board. One out of `bounds` is drawn again, evenly."""
        size = bounds.shape[1]
        lead = betas.choose(self.lead_logits(board, state)[0].repeat(count, axis=0), rng)
        base = self._base(board, state, lead[None])[0, :, :size]
        unit = rng.uniform(bounds[0], bounds[1], (count, size))
        messages = np.zeros((HEADS, size, count * base.shape[-1] // HEADS), dtype=np.float32)

        def exchanged(array: np.ndarray, pieces: int) -> np.ndarray:
            """Between (points, T, heads × width) and (heads, T, points × width)."""
            rows = array.shape[1]
            return (
                array.reshape(len(array), rows, pieces, -1).swapaxes(0, 2).reshape(pieces, rows, -1)
            )

        edges = [*range(min(size, ONE_BY_ONE)), *range(ONE_BY_ONE, size, BLOCK), size]
        for first, end in pairwise(edges):
            now = slice(first, end)
            context = exchanged(board.earlier[0, :, now, :first] @ messages[:, :first], count)
            drawn = betas.draw(self.start(base[:, now] + self.from_earlier(context)), rng)
            inside = (bounds[0, now] <= drawn) & (drawn <= bounds[1, now])
            unit[:, now] = np.where(inside, drawn, unit[:, now])
            waves = _waves(unit[:, now] * (lead[:, None] != np.arange(first, end)))
            messages[:, now] = exchanged(self._message(base[:, now] + self.value(waves)), HEADS)
            if first == 0:
                base = base + self.scale(waves)
        return lead, unit

    def choice_logits(
        self, state: Tensor, outcome: Tensor, standing: Tensor, offered: Tensor
    ) -> Tensor:
        """A fresh start, or else which of the offered probes to step from: (B, 1 + P)."""
        rule = log_softmax(10 * standing[..., PARENT_LOGIT] + only(offered))
        learnt = 4 * self.pool(self._parent(state, outcome, standing))[..., 0]
        return join([self.fresh(state)[..., 0] - 1, rule + learnt + only(offered)])

    def follow_logits(self, state: Tensor, outcome: Tensor, standing: Tensor) -> Tensor:
        """The logit of the return, over the greatest, from steering each probe to the band."""
        learnt = 4 * self.pool(self._parent(state, outcome, standing))[..., 1]
        return learnt + 10 * standing[..., FOLLOW_LOGIT]

    def directions(self, board: Encoded, state: Tensor, parents: Parents) -> Directions:
        """Judge each direction from each parent."""
        is_lead = parents.lead[..., None] == places(board.own.shape[1], state)
        waves = _waves(parents.unit * ~is_lead)
        whole = self.parent(join([parents.outcome, parents.standing]))
        whole = whole + self.relic_focus(pick(board.own, parents.relic))
        rows = self._base(board, state + whole + self.scale(waves[:, :, 0]), parents.lead)
        rows = rows + self.value(waves) + self.relic_relation(pick(board.pairs, parents.relic))
        rows = rows + self.from_others(_gather(board.others, self._message(rows)))
        hidden = self.step(silu(join([rows[:, :, :1] + self.groups, rows], 2)))
        move, knob, slope = library(hidden).moveaxis(floats(self.direction(hidden)), -1, 0)

        # Before any learning, all the free parameters together count as three coordinates.
        crowd = library(hidden).log((floats(board.free).sum(1)[:, None] / 3).clip(min=1))
        rule = only(board.coordinate) - crowd * board.free
        rule = join([0 * crowd] * len(Group) + [rule])
        place = places(rule.shape[1], rule)
        rule = rule[:, None] + (place <= len(Group))
        off_band = parents.outcome[..., OFF_BAND, None] > 0
        move = 2 * move + rule + only(off_band | (place != Group.STAY))
        return Directions(hidden, move, 2 * knob + rule + only(place != Group.WANDER), slope)

    def after_move(self, directions: Directions, move: Tensor) -> tuple[Tensor, Tensor]:
        """The mixture for a move's size, and the logits of the knob that then corrects Ω."""
        hidden = directions.hidden
        chosen = move[..., None] == places(hidden.shape[2], move)
        outputs = self.move(_along(hidden, move))
        size, taste = outputs[..., : betas.OUTPUTS], outputs[..., betas.OUTPUTS :]
        liking = (hidden @ taste[..., None])[..., 0] / 4
        return size, directions.knob_logits + liking + only(~chosen)

    def forecast(
        self, hidden: Tensor, move: Tensor, length: Tensor, knob: Tensor, correction: Tensor
    ) -> Forecast:
        """Foresee steps of these lengths, in strides, along a move and then a knob."""
        xp, amounts = library(hidden), (length, correction)
        sizes = (_waves(0.5 + xp.arcsinh(10 * amount) / 8) for amount in amounts)
        views = (_along(hidden, direction) for direction in (move, knob))
        outputs = floats(self.ahead(self.taken(join([*map(floats, views), *sizes]))))
        change = length[..., None] * outputs[..., 2:4] + correction[..., None] * outputs[..., 4:6]
        spread = 0.02 + xp.exp(2 * outputs[..., 6:].clip(max=2) - 1.5)
        return Forecast(3 * outputs[..., 0], 3 * outputs[..., 1] - 2, 2 * change, spread)

    def _message(self, rows: Tensor) -> Tensor:
        return silu(self.message(silu(rows)))

    def _parent(self, state: Tensor, outcome: Tensor, standing: Tensor) -> Tensor:
        return state + self.parent(join([outcome, standing]))

    def _base(self, board: Encoded, state: Tensor, lead: Tensor) -> Tensor:
        """What the decoder knows of each coordinate before any is drawn: (B, S, T, width)."""
        whole = state + self.focus(pick(board.own, lead))
        return board.own[:, None] + whole[:, :, None] + self.relation(pick(board.pairs, lead))


def _along(hidden: Tensor, direction: Tensor) -> Tensor:
    """Each parent's view of one direction: (B, M, width)."""
    boards, parents = (places(count, hidden) for count in direction.shape)
    return hidden[boards[:, None], parents, direction]


def _cut_margins(outcomes: Tensor, seen: Tensor) -> Tensor:
    """Each cut's mean margin and the share that it stops, of all probes and of the nearest."""
    margins, every = outcomes[..., MARGINS], floats(seen)[:, None]
    nearest = every * library(every).exp(-5 * outcomes[:, None, :, SHORTFALL])
    weights = join([every, nearest], 1)
    weights = weights / weights.sum(-1)[..., None].clip(min=1e-30)
    return 2 * join([weights @ margins, weights @ floats(margins < AT_LIMIT)], 1).mT


def _pairs(board: BoardTensors) -> Tensor:
    present, odd = floats(board.legs > 0), board.legs % 2
    shared = present @ present.mT
    part = shared / present.sum(-1)[..., None].clip(min=1)
    place = places(shared.shape[1], shared)
    itself = 0 * shared + (place == place[:, None])
    flags = shared > 0, odd @ odd.mT > 0, board.sectors @ present.mT > 0
    return library(part).stack([*map(floats, flags), part, part.mT, itself], axis=-1)


def _waves(unit: Tensor) -> Tensor:
    centred, order = 2 * floats(unit)[..., None] - 1, floats(places(_WAVES, unit))
    angles, damping = centred * 1.5 ** (order + 1), 2 / (1 + order / 2)
    waves = library(unit).sin(angles), library(unit).cos(angles)
    return join([3 * centred, *(damping * wave for wave in waves)])


def _gather(attention: Tensor, messages: Tensor) -> Tensor:
    """Average the (B, S, T, width) messages with weights that all points of a board share."""
    boards, points, tokens, _ = messages.shape
    split = messages.reshape(boards, points, tokens, HEADS, -1).swapaxes(1, 3)
    averaged = attention @ split.reshape(boards, HEADS, tokens, -1)
    return averaged.reshape(split.shape).swapaxes(1, 3).reshape(messages.shape)


def to_bytes(network: Network) -> bytes:
    """The weights of a network in NumPy, as safetensors at half precision."""
    return save({name: value.astype(np.float16) for name, value in network.weights.items()})


def from_bytes(content: bytes) -> Network:
    """The network with these weights, in NumPy. Their shape tells its size."""
    weights = {name: floats(value) for name, value in load(content).items()}
    sizes = {width: size for size, (width, _, _) in SIZES.items()}
    return Network(sizes[weights["latents"].shape[1]], weights)


def read_weights(path: Path) -> Network:
    """The network in a file."""
    try:
        return from_bytes(path.read_bytes())
    except (SafetensorError, LookupError, TypeError) as error:
        raise InputError(
            f"{path}: not weights of this network. Give the weights.safetensors of a training run."
        ) from error
