"""Records a student's own code as it searches, and tells and draws what it did, step by step."""
