package viewer

// Long work makes way at every chance, so that a test can act in the middle of it.
func init() { slice, surveyRest = 0, 0 }
