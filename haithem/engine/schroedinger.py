"""Wave functions at the origin, for s-wave scattering in the potential of `forces`."""

from cmath import cos, sin
from cmath import sqrt as complex_sqrt
from math import exp, expm1, inf, pi, sinh, sqrt
from math import sin as real_sin

from haithem.engine.forces import pair_gap, reduced_mass
from haithem.engine.layout import PHOTON, W_PLUS, Work
from haithem.engine.spectrum import abs2
from haithem.kernels import subroutine

_PHASE_STEP, _LOG_STEP = 0.2, 0.25  # of the wave's phase, and of ln r
_RANGES = 9.0  # the equation is solved out to this many of the longest range
_DAMPED = 12.0  # a closed channel is left out beyond this many of its decay lengths
_MOST_PHASE = 30.0  # with more, rounding would swamp a repulsive channel
_MOST_STEPS = 5000


@subroutine
def hulthen(alpha: float, mediator: float, mu: float, size: float) -> float:
    """Return |ψ(0)|² for α exp(−m r)/r in the Hulthén approximation (Cassel, arXiv:0903.5307)."""
    scale = pi**2 / 6 * mediator
    a, c = size / scale, -2 * alpha * mu / scale
    if abs(c) < 1e-9 * max(a, 1.0):
        return 1.0
    if c > a * a:
        if a > 10:
            return pi * c / a
        waves = sinh(pi * a) ** 2 + real_sin(pi * sqrt(c - a * a)) ** 2
        return pi * c / a * sinh(2 * pi * a) / (2 * waves)
    both = a + sqrt(a * a - c)
    waves = expm1(-2 * pi * both) * expm1(min(-2 * pi * c / both, 500))
    return -pi * c / a * expm1(-4 * pi * a) / waves


@subroutine
def lightest_mediator(w: Work, n: int) -> tuple[float, float]:
    """Return the least mass of the group's massive mediators, and a bound on their phase shift."""
    least, phase = inf, 0.0
    for boson in range(PHOTON + 1, W_PLUS + 1):
        strength = _strength(w, n, boson)
        if strength > 0:
            least = min(least, w.mass[boson])
            phase += 4 * pi * reduced_mass(w) * strength / w.mass[boson]
    return least, sqrt(phase)


@subroutine
def _strength(w: Work, n: int, boson: int) -> float:
    """Return a bound on the eigenvalues of one boson's couplings."""
    largest = 0.0
    for i in range(n):
        row = 0.0
        for j in range(n):
            row += sqrt(abs2(w.alpha[boson, i, j]))
        largest = max(largest, row)
    return largest


@subroutine
def solve_coupled(w: Work, n: int, size: float) -> bool:
    """Set `w.wave` to ψ(0) for the first pair coming in with this momentum, unless that is unsafe.

    Outgoing and decaying solutions are carried inwards by exact free steps between kicks of the
    potential. Their values at the origin are the inverse of the wave functions there (Hisano,
    Matsumoto, Nojiri and Saito, hep-ph/0412403).
    """
    least, phase = lightest_mediator(w, n)
    mu, u, slope = reduced_mass(w), w.solution[0], w.solution[1]
    if phase > _MOST_PHASE or size > 3 * least or least == inf:
        return False
    radius, coulomb, hardest = _RANGES / least, 0.0, least
    for boson in range(PHOTON, W_PLUS + 1):
        w.force[boson] = 2 * mu * _strength(w, n, boson)
        coulomb += w.force[boson]
        hardest = max(hardest, w.mass[boson] * (w.force[boson] > 0))
    for i in range(n):
        w.wave[i] = complex_sqrt(complex(size * size - 2 * mu * pair_gap(w, i), 1e-30))
        for j in range(n):
            u[i, j], slope[i, j] = (1.0, 1j * w.wave[i]) if i == j else (0.0, 0j)
        hardest = max(hardest, w.wave[i].imag)
    innermost, drift = 0.03 / (coulomb + hardest), 0.0
    for _ in range(_MOST_STEPS):
        depth = size * size
        for boson in range(PHOTON, W_PLUS + 1):
            depth += w.force[boson] * exp(-0.9 * w.mass[boson] * radius) / radius
        step = min(_PHASE_STEP / sqrt(depth), _LOG_STEP * (radius + innermost)) / w.resolution
        step = radius if radius < 1.3 * step else step
        _drift(w, n, drift + step / 2, radius - step / 2)
        _kick(w, n, 2 * mu * step, radius - step / 2)
        radius, drift = radius - step, step / 2
        if radius == 0:
            _drift(w, n, drift, 0.0)
            _invert_first_row(w, n)
            return True
    return False


@subroutine
def _drift(w: Work, n: int, step: float, radius: float) -> None:
    """Move the solutions freely inwards by a step, to this radius."""
    u, slope = w.solution[0], w.solution[1]
    for i in range(n):
        k = w.wave[i]
        if k.imag * radius < _DAMPED:
            even, odd = cos(k * step).real, (sin(k * step) / k).real
            bend = (k * k).real * odd
            for j in range(n):
                u[i, j], slope[i, j] = (
                    even * u[i, j] - odd * slope[i, j],
                    even * slope[i, j] + bend * u[i, j],
                )


@subroutine
def _kick(w: Work, n: int, weight: float, radius: float) -> None:
    u, slope = w.solution[0], w.solution[1]
    for boson in range(PHOTON, W_PLUS + 1):
        if w.force[boson] == 0:
            continue
        shape = weight * exp(-min(w.mass[boson] * radius, 99)) / radius
        for i in range(n):
            for k in range(n):
                alpha = w.alpha[boson, k, i]
                if alpha != 0 and max(w.wave[i].imag, w.wave[k].imag) * radius < _DAMPED:
                    alpha *= shape
                    for j in range(n):
                        slope[i, j] -= alpha * u[k, j]


@subroutine
def _invert_first_row(w: Work, n: int) -> None:
    """Solve ψ u = (1, 0, …) for `w.wave`, by elimination on columns with pivoting."""
    u, wave = w.solution[0], w.wave
    for j in range(n):
        wave[j] = 1.0 if j == 0 else 0.0
    for pivot in range(n):
        best = pivot
        for j in range(pivot + 1, n):
            best = j if abs2(u[pivot, j]) > abs2(u[pivot, best]) else best
        wave[pivot], wave[best] = wave[best], wave[pivot]
        for i in range(n):
            u[i, pivot], u[i, best] = u[i, best], u[i, pivot]
        inverse = u[pivot, pivot].conjugate() * (1 / abs2(u[pivot, pivot]))
        wave[pivot] *= inverse
        for i in range(n):
            u[i, pivot] *= inverse
        for j in range(n):
            if j != pivot:
                factor = u[pivot, j]
                wave[j] -= factor * wave[pivot]
                for i in range(n):
                    u[i, j] -= factor * u[i, pivot]
