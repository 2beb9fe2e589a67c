"""From a download of a whole class to marks that can be uploaded."""
