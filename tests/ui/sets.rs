fn misuse(units: attrium::Set<Unit>) {
    units.bits(); //~ has no bits
}
