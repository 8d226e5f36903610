package transcript

// Capture holds a turn's model calls as they went over the wire. Most formats
// store none.
type Capture struct {
	Exchanges []Exchange // in request order
	Endings   []string   // how each run's loop ended, as for an Ending item
}

// Exchange is one request and its response. A Text is empty when it was not
// captured, or its file was not supplied.
type Exchange struct {
	Run   string
	Agent string
	Entry bool // the run is the entry agent's
	Round int  // from 1
	Facts []Fact

	Request Text
	// Responded says that the response was captured, though it may be empty.
	Responded bool
	Text      Text
	Reasoning Text
	ToolCalls Text
}
