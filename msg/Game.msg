# Which game a shot or a score belongs to. A game runs from the start or from a reset.

uint32 number                    # from 0; each reset adds one
builtin_interfaces/Time started  # stamp of its first image; zero until there is one
