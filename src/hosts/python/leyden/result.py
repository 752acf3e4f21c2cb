"""What an evaluation gives."""

from dataclasses import dataclass

from ._arrays import Reals
from ._signatures import VOLT


@dataclass(frozen=True)
class ElectrodeState:
    charge: float
    """e."""
    potential: float
    """kJ/mol/e."""

    @property
    def volts(self) -> float:
        return self.potential / VOLT


@dataclass(frozen=True, eq=False)
class Result:
    """Arrays by atom are in the order of the positions. What was not asked for is None."""

    forces: Reals
    """kJ/mol/nm."""
    charges: Reals
    """e."""
    electrodes: dict[str, ElectrodeState]
    field: Reals
    """kJ/mol/nm/e: the external field, with a finite field's."""
    radii_of_gyration: tuple[float, ...]
    """nm."""
    energy: float | None
    """kJ/mol, of the whole system."""
    energy_terms: dict[str, float] | None
    virial: Reals | None
    """kJ/mol: minus the energy's derivative by a uniform strain."""
    potentials: Reals | None
    """kJ/mol/e."""
    charge_positions: Reals | None
    """nm: unwrapped, with virtual sites in their places."""
    atom_energies: Reals | None = None
    """kJ/mol: each atom's share, without the dispersion correction and gyration."""
    atom_virials: Reals | None = None
    """kJ/mol: xx, yy, zz, xy, xz and yz of each atom's share."""
