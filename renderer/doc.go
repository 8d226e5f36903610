// Package renderer reads the logs that AI agents leave behind, and writes them
// in forms that people and other programs can use.
//
// [List] finds the sessions in a file, folder or archive. [Open] reads one into a
// [transcript.Session], and [Export] streams that out in one of the [Exports].
// Formats are recognised by content. Texts stay in their files until they are
// needed, so a session has to stay open while it is used.
package renderer

// Version is set by the builder.
var Version = "dev"
