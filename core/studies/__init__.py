"""Studies: how a readout depends on a parameter, by repeated simulation. One mechanism serves every lab."""
