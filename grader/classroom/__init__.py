"""Grades a whole class: from an LMS's download to the marks that go back to it.

Each part imports only from those above it.

    lms/         reads downloads, sheets and dates, and tells whose work is whose
    gradebook/   stores results and manual changes, and works out each student's mark
    similarity/  finds submissions that are alike
    output/      writes the tables, the pages, the upload and the feedback
    grading/     grades what the gradebook lacks, on this machine or on a cluster
    summary      words what the commands print
"""
