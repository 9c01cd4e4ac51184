"""Masses and mixings of a point."""

from math import atan2, inf, log, pi, sqrt

from haithem.engine.layout import FERMION, FIRST_DARK, NONE, Tables, Work
from haithem.kernels import subroutine
from haithem.theory.standard_model import G_WEAK, M_W, M_Z, SIN_W

_SWEEPS = 30
_DEGENERATE = 1e-12  # masses this close, relatively, are equal but for rounding


@subroutine
def abs2(z: complex) -> float:
    """Return |z|²."""
    return z.real * z.real + z.imag * z.imag


@subroutine
def diagonalise(w: Work, n: int) -> None:
    """Solve the Hermitian n × n `w.matrix` by Jacobi rotations, for ascending `w.eigenvalues`.

    A real matrix gets real `w.eigenvectors` (columns), and zero couplings stay exactly zero.
    """
    matrix, vectors = w.matrix, w.eigenvectors
    for i in range(n):
        for j in range(n):
            vectors[i, j] = 1.0 if i == j else 0.0
    for _ in range(_SWEEPS):
        rotated = False
        for p in range(n):
            for q in range(p + 1, n):
                size_sq, a_pp, a_qq = abs2(matrix[p, q]), matrix[p, p].real, matrix[q, q].real
                if not size_sq > 1e-34 * abs(a_pp * a_qq) + 1e-200:
                    continue
                rotated, size = True, sqrt(size_sq)
                cot = (a_qq - a_pp) / (2 * size)
                tan = (1.0 if cot >= 0 else -1.0) / (abs(cot) + sqrt(cot * cot + 1))
                c = 1 / sqrt(tan * tan + 1)
                s = matrix[p, q] * (tan * c / size)
                for k in range(n):
                    x, y = vectors[k, p], vectors[k, q]
                    vectors[k, p], vectors[k, q] = c * x - s.conjugate() * y, s * x + c * y
                    x, y = matrix[k, p], matrix[k, q]
                    x, y = c * x - s.conjugate() * y, s * x + c * y
                    if k != p and k != q:
                        matrix[k, p], matrix[k, q] = x, y
                        matrix[p, k], matrix[q, k] = x.conjugate(), y.conjugate()
                matrix[p, p], matrix[q, q] = a_pp - tan * size, a_qq + tan * size
                matrix[p, q] = matrix[q, p] = 0.0
        if not rotated:
            break
    for i in range(n):
        w.eigenvalues[i] = matrix[i, i].real
    _sort_eigenvalues(w, n)


@subroutine
def _sort_eigenvalues(w: Work, n: int) -> None:
    values, vectors = w.eigenvalues, w.eigenvectors
    for i in range(1, n):
        for j in range(i, 0, -1):
            if not values[j] < values[j - 1]:
                break
            values[j], values[j - 1] = values[j - 1], values[j]
            for k in range(n):
                vectors[k, j], vectors[k, j - 1] = vectors[k, j - 1], vectors[k, j]


@subroutine
def mix_dark_states(t: Tables, w: Work) -> float:
    """Set the dark states' tree masses and mixings. Return the scalars' least mass squared."""
    for i in range(FIRST_DARK, t.n_states):
        for j in range(t.last[t.block[i]] - t.first[t.block[i]]):
            w.mass_matrix[i, j] = 0.0
    for term in range(t.n_mass_terms):
        i, j = t.mass_index[term, 0], t.mass_index[term, 1]
        value = t.mass_weight[term] * w.coefficient[t.mass_index[term, 2]]
        w.mass_matrix[i, j - t.first[t.block[j]]] += value
    least = inf
    for block in range(t.block[FIRST_DARK], t.n_blocks):
        first, n = t.first[block], t.last[block] - t.first[block]
        other = t.anti[first]
        if other < first:
            continue
        if t.spin[first] != FERMION:
            least = min(least, _mix_scalars(w, first, other, n))
        elif other == first:
            _mix_majorana(w, first, n)
        else:
            _mix_dirac(w, first, other, n)
    return least


@subroutine
def _mix_scalars(w: Work, first: int, other: int, n: int) -> float:
    for i in range(n):
        for j in range(n):
            w.matrix[i, j] = w.mass_matrix[other + i, j]
    diagonalise(w, n)
    for a in range(n):
        w.mass[first + a] = w.mass[other + a] = sqrt(abs(w.eigenvalues[a]))
        for i in range(n):
            w.mixing[first + i, a] = w.eigenvectors[i, a]
            w.mixing[other + i, a] = w.eigenvectors[i, a].conjugate()
    return w.eigenvalues[0]


@subroutine
def _mix_majorana(w: Work, first: int, n: int) -> None:
    """Diagonalise a real symmetric matrix; a factor i in the mixing makes each mass positive."""
    for i in range(n):
        for j in range(n):
            w.matrix[i, j] = w.mass_matrix[first + i, j]
    diagonalise(w, n)
    for a in range(n):
        if w.eigenvalues[a] < 0:
            w.eigenvalues[a] = -w.eigenvalues[a]
            for i in range(n):
                w.eigenvectors[i, a] *= 1j
    _sort_eigenvalues(w, n)
    for a in range(n):
        w.mass[first + a] = w.eigenvalues[a]
        for i in range(n):
            w.mixing[first + i, a] = w.eigenvectors[i, a]


@subroutine
def _mix_dirac(w: Work, first: int, other: int, n: int) -> None:
    """Find the singular values of a real M as the positive eigenvalues of [[0, M], [Mᵀ, 0]]."""
    for i in range(n):
        for j in range(n):
            w.matrix[i, j] = w.matrix[n + i, n + j] = 0.0
            w.matrix[i, n + j] = w.matrix[n + j, i] = w.mass_matrix[first + i, j]
    diagonalise(w, 2 * n)
    for a in range(n):
        w.mass[first + a] = w.mass[other + a] = w.eigenvalues[n + a]
        for i in range(n):
            w.mixing[first + i, a] = sqrt(2) * w.eigenvectors[i, n + a]
            w.mixing[other + i, a] = sqrt(2) * w.eigenvectors[n + i, n + a]


@subroutine
def flavour_share(t: Tables, w: Work, flavour: int, state: int) -> float:
    """Return how much of a state is a flavour of its block, averaged over both chiralities."""
    a = state - t.first[t.block[state]]
    return 0.5 * (abs2(w.mixing[flavour, a]) + abs2(w.mixing[t.anti[flavour], a]))


@subroutine
def _self_energy(spin: int, r: float) -> float:
    """Return f(r) of hep-ph/0512090, eq. 6, for r = m_V/M up to 2."""
    root = sqrt(max(4 - r * r, 0.0))
    arc = root * atan2(r * root, r * r - 2)
    if spin == FERMION:
        return r * (2 * r**3 * log(r) - 2 * r + (r * r + 2) * arc) / 2
    return -r * (2 * r**3 * log(r) - root * root * arc) / 4


@subroutine
def _radiative_shift(t: Tables, w: Work, state: int) -> float:
    """Return the one-loop mass shift in GeV (Cirelli, Fornengo and Strumia, hep-ph/0512090).

    Each flavour is shifted from the least charged one of its multiplet, and weighs by its share.
    """
    mass, q, block = w.mass[state], t.charge[state], t.block[state]
    heavy = max(mass, M_Z / 2)  # the functions are frozen where the Z decays into the multiplet
    f_w, f_z = _self_energy(t.spin[state], M_W / heavy), _self_energy(t.spin[state], M_Z / heavy)
    shift = 0.0
    for flavour in range(t.first[block], t.last[block]):
        q0, y = t.least_charge[flavour], t.hypercharge[flavour]
        loops = (q * q - q0 * q0) * SIN_W**2 * f_z + (q - q0) * (q + q0 - 2 * y) * (f_w - f_z)
        shift += flavour_share(t, w, flavour, state) * loops
    return G_WEAK**2 * mass / (16 * pi**2) * shift


@subroutine
def order_states(t: Tables, w: Work) -> None:
    """Set the pole masses and sort the dark states by them. A tie goes to the lesser charge."""
    for state in range(FIRST_DARK, t.n_states):
        mass, charge = w.mass[state], abs(t.charge[state])
        if t.anti[state] < state:
            mass = w.pole[t.anti[state]]
        elif charge != 0 and not w.tree_level:
            mass += _radiative_shift(t, w, state)
        for other in range(FIRST_DARK, state):
            if abs(w.pole[other] - mass) < _DEGENERATE * mass:
                mass = w.pole[other]
        w.pole[state], place = mass, state - FIRST_DARK
        while place > 0:
            before = w.ordered[place - 1]
            if (w.pole[before], abs(t.charge[before])) <= (mass, charge):
                break
            w.ordered[place] = before
            place -= 1
        w.ordered[place] = state


@subroutine
def sector_mass(w: Work, sector: int) -> float:
    """Return the mass of a sector's lightest state, or 0 for NONE."""
    return 0.0 if sector == NONE else w.pole[w.ground[sector]]


@subroutine
def is_ground(t: Tables, w: Work, state: int) -> bool:
    """Return whether a dark state is the lightest of its sector, or the antiparticle of that."""
    ground = w.ground[w.sector[state]]
    return state == ground or state == t.anti[ground]


@subroutine
def spin_states(t: Tables, state: int) -> int:
    """Return the number of spin states of a massive particle."""
    return 2 if t.spin[state] == FERMION else 2 * t.spin[state] - 1
