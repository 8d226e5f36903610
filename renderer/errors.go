package renderer

import (
	"errors"
	"fmt"
)

// These errors, tested with errors.Is, are about what was asked for rather than
// about the machine. The messages of the errors that match them name the cause.
var (
	ErrUnrecognised = errors.New("unrecognised input")
	ErrBusy         = errors.New("half-written store")
	ErrDamaged      = errors.New("invalid document")
	ErrNoMatch      = errors.New("no such session")
	ErrAmbiguous    = errors.New("ambiguous id")
	ErrOption       = errors.New("wrong option")
)

// IsRefusal says whether err matches one of this package's Err values.
func IsRefusal(err error) bool {
	var r *refusal
	return errors.As(err, &r)
}

type refusal struct {
	kind    error
	message string
}

func refuse(kind error, format string, args ...any) error {
	return &refusal{kind, fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string { return r.message }
func (r *refusal) Unwrap() error { return r.kind }
