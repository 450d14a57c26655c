"""The `legalizer` pass: its engine, its rule vocabulary and the generic actions."""
