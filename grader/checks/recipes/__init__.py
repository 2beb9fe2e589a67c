"""Ready-made bundles of checks, and the generated problems that they are tried on."""
