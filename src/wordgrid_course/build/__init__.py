"""From the master notebooks to the gradebook, release/ and the students' zip."""
