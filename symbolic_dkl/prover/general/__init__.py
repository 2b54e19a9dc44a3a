"""Tactics that know no subject: logic, algebra, and the drivers that apply rows."""
