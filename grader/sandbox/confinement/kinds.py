"""The kinds of protection, strongest first, by their names in GRADE_CONFINEMENT."""

LANDLOCK = "Landlock and seccomp"
NAMESPACE = "mount namespace and seccomp"
USER = "unprivileged user and seccomp"
KINDS = {"landlock": LANDLOCK, "namespace": NAMESPACE, "user": USER}
