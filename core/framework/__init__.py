"""What a lab is made of: parameters, states, scenes and edits. It knows no particular lab."""
