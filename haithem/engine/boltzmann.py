"""The coupled Boltzmann equations, one for each sector.

With Y the yield of a sector's particles and antiparticles, and γ a reaction's rate in equilibrium,

    dY/d ln β = −(1 + d ln h/3 d ln T)/(s H) Σ (number lost) γ (Π_in Y/Y_eq − Π_out Y/Y_eq)

(Alguero et al., arXiv:2312.14894). They are solved for ln Y by third-order backward differences.
"""

from math import exp, inf, isnan, log, nan, sqrt

from haithem.engine.cosmology import boltzmann, hubble, plasma, scaled_density
from haithem.engine.implicit import LOG_FLOOR, net_flux, solve_step
from haithem.engine.layout import FIRST_DARK, NONE, Tables, Work
from haithem.engine.prediction import N_MECHANISMS
from haithem.engine.rates import advance_rate, double_step, share_by_tag, start_rates
from haithem.engine.reactions import number_lost
from haithem.engine.spectrum import sector_mass, spin_states
from haithem.kernels import subroutine

_FROZEN = log(2.5)  # ln(Y/Y_eq) at which a sector is said to freeze out
_EARLY = 2.5  # the equations start at this many times the highest temperature of freeze-out
_MOST_STEPS = 20_000
# The least β/Δβ: around a sector's freeze-out, for some time after it, and at the end.
_FINE, _MEDIUM, _COARSE = 24, 8.0, 1.5
_FINE_FROM = 0.25  # of the earliest β at which a sector can freeze out
_FINE_UNTIL, _MEDIUM_UNTIL = 200.0, 1000.0  # m/T


@subroutine
def last_beta(w: Work) -> float:
    """Return 1/T at the end of the equations: 1 MeV, or later for a light relic."""
    return max(1e3, 2e4 / sector_mass(w, 0))


@subroutine
def freeze_out(t: Tables, w: Work) -> None:
    """Set `w.yields` at the end, `w.x_f`, and `w.share` at each sector's freeze-out."""
    beta = inf
    for sector in range(w.n_sectors):
        if not w.prompt[sector]:
            beta = min(beta, max(1 / (_EARLY * w.temperature[sector]), 1 / sector_mass(w, sector)))
    steps = _FINE * w.resolution
    step, end = beta / steps, last_beta(w)
    start_rates(w, step, steps)
    _start_in_equilibrium(t, w, beta, step)
    for count in range(_MOST_STEPS):
        if count > 0 and 2 * step * _steps_per_beta(w, beta) * w.resolution <= beta * (1 + 1e-9):
            step *= 2
            double_step(w)
        beta += step
        log_beta = log(beta)
        entropy, per_rate = plasma(log_beta)
        _set_equilibrium(t, w, beta, entropy)
        _set_coefficients(w, beta, per_rate)
        solve_step(w, log_beta)
        _watch(w, beta, step)
        if w.failed or beta > end:
            return
    w.failed = True


@subroutine
def _steps_per_beta(w: Work, beta: float) -> float:
    """Return how fine the steps must be. They refine slowly, so they start well in advance."""
    steps = _COARSE if w.n_sectors == 1 else 2 * _COARSE
    for sector in range(w.n_sectors):
        x, near = beta * sector_mass(w, sector), beta * w.temperature[sector] > _FINE_FROM
        if near and not w.prompt[sector] and x < _FINE_UNTIL and not x > 2.5 * w.x_f[sector]:
            return _FINE
        if x < _MEDIUM_UNTIL:
            steps = max(steps, _MEDIUM)
        # A late decay passes its whole yield on within a few steps.
        lifetimes = w.width[w.ground[sector]] / hubble(1 / beta)
        if 1e-3 < lifetimes < 30:
            steps = _FINE / 2
    return steps


@subroutine
def _start_in_equilibrium(t: Tables, w: Work, beta: float, step: float) -> None:
    _set_equilibrium(t, w, beta, plasma(log(beta))[0])
    for back in range(4):
        w.log_beta[back] = log(beta) - back * step / beta
    for sector in range(w.n_sectors):
        log_yield = max(w.log_equilibrium[sector], LOG_FLOOR)
        for back in range(4):
            w.log_yield[sector, back] = log_yield
        w.excess[sector], w.x_f[sector] = 0.0, nan
        w.yield_before_decay[sector] = exp(log_yield)
        for index in range(N_MECHANISMS + t.n_states):
            w.share[sector, index] = 0.0


@subroutine
def _set_equilibrium(t: Tables, w: Work, beta: float, entropy: float) -> None:
    for sector in range(w.n_sectors):
        w.scaled_yield[sector] = 0.0
    w.scaled_yield[NONE] = 1.0
    for state in range(FIRST_DARK, t.n_states):
        sector, mass = w.sector[state], w.pole[state]
        exponent = beta * (mass - sector_mass(w, sector))
        if t.copies[state] > 0 and exponent < 20:
            density = (
                t.copies[state] * spin_states(t, state) * scaled_density(beta * mass) / entropy
            )
            w.scaled_yield[sector] += density * exp(-exponent) if exponent > 0 else density
    for sector in range(w.n_sectors):
        w.log_equilibrium[sector] = log(w.scaled_yield[sector]) - beta * sector_mass(w, sector)


@subroutine
def _set_coefficients(w: Work, beta: float, per_rate: float) -> None:
    """Set what multiplies the yields going in, and those coming out, in each reaction's flux."""
    per_rate *= beta**3 * sqrt(beta)
    w.n_live, scaled = 0, w.scaled_yield
    for reaction in range(w.n_reactions):
        if w.span[reaction, 0] == w.span[reaction, 1]:
            continue
        rate, sectors = per_rate * advance_rate(w, reaction, beta), w.reaction[reaction]
        if rate == 0:
            continue
        forward = rate / (scaled[sectors[0]] * scaled[sectors[1]])
        backward = rate / (scaled[sectors[2]] * scaled[sectors[3]] * scaled[sectors[4]])
        released = beta * (w.threshold[reaction, 0] - w.threshold[reaction, 1])
        if released > 0:
            backward *= boltzmann(released)
        else:
            forward *= boltzmann(-released)
        w.forward[reaction], w.backward[reaction], w.live[w.n_live] = forward, backward, reaction
        w.n_live += 1


@subroutine
def _watch(w: Work, beta: float, step: float) -> None:
    """Note each sector's freeze-out, and its yield while it has not yet begun to decay."""
    for sector in range(w.n_sectors):
        if w.width[w.ground[sector]] < 0.01 * hubble(1 / beta):
            w.yield_before_decay[sector] = w.yields[sector]
        mass, before = sector_mass(w, sector), w.excess[sector]
        w.excess[sector] = w.log_yield[sector, 0] - w.log_equilibrium[sector]
        if w.excess[sector] > _FROZEN and isnan(w.x_f[sector]) and not w.prompt[sector]:
            late = (w.excess[sector] - _FROZEN) / (w.excess[sector] - before)
            w.x_f[sector] = mass * (beta - late * step)
            for index in range(w.n_live):
                reaction = w.live[index]
                flux = number_lost(w, reaction, sector) * net_flux(w, reaction)
                if flux > 0:
                    share_by_tag(w, reaction, sector, flux)
