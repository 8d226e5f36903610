// Package architecture holds the tests that keep the repository's imports as
// docs/architecture.md describes them.
package architecture
