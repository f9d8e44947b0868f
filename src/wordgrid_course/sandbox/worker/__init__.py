"""The untrusted side: everything that is loaded in a process that runs students' code.

Nothing here may import the rest of `wordgrid_course`, or be given a master notebook.
"""

GUARDS = ("landlock", "seccomp")
