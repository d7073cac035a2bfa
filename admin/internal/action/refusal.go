package action

import (
	"errors"
	"net/http"
	"slices"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/lottery"
)

// The API's codes for refusals that several services or pages use. Any code
// that [Refusal.Status] does not name is a conflict, with the status 409.
const (
	CodeInvalid      = "invalid_request"
	CodeUnauthorized = "unauthorized"
	CodeForbidden    = "forbidden"
	CodeNotFound     = "not_found"
	CodeRateLimited  = "rate_limited"
	CodeOverloaded   = "overloaded"
	CodeWrongState   = "wrong_state"
	CodeBlocked      = "blocked"
	CodeNotEligible  = "not_eligible"
	CodeKeyReused    = "key_reused"
)

// Refusal is an error that has certainly changed nothing, and that the actor may be shown.
type Refusal struct {
	// Code is the one that the API gives, such as "not_found".
	Code string
	// Field is the input at fault, if one is.
	Field  string
	Detail string
	// Message is the detail with the code and values by which a page words it.
	Message message.Message
}

// Error returns the detail.
func (r *Refusal) Error() string { return r.Detail }

// AsMessage lets [message.Of] find the detail's code and values.
func (r *Refusal) AsMessage() message.Message { return r.Message }

// Status returns the HTTP status that goes with the code.
func (r *Refusal) Status() int {
	switch r.Code {
	case CodeInvalid:
		return http.StatusBadRequest
	case CodeUnauthorized:
		return http.StatusUnauthorized
	case CodeForbidden, CodeBlocked, CodeNotEligible:
		return http.StatusForbidden
	case CodeNotFound:
		return http.StatusNotFound
	case CodeKeyReused:
		return http.StatusUnprocessableEntity
	case CodeRateLimited:
		return http.StatusTooManyRequests
	case CodeOverloaded:
		return http.StatusServiceUnavailable
	}
	return http.StatusConflict
}

// Refuse returns a refusal with one of the API's codes and a message.
func Refuse(code string, id message.Code, format string, args ...any) error {
	return RefuseFor(code, "", message.New(id, format, args...))
}

// Invalid refuses one field. The API's detail starts with the field's name, and the format does not.
func Invalid(field string, id message.Code, format string, args ...any) error {
	m := message.New(id, format, args...)
	m.Text = field + " " + m.Text
	return RefuseFor(CodeInvalid, field, m)
}

// RefuseFor returns a refusal in the words of its cause. The field may be "".
func RefuseFor(code, field string, cause error) error {
	return &Refusal{code, field, cause.Error(), message.Of(cause)}
}

// AsRefusal finds a refusal in an error, be it a service's or the ledger's.
func AsRefusal(err error) (*Refusal, bool) {
	if r, ok := errors.AsType[*lottery.Refusal](err); ok {
		return &Refusal{Code: string(r.Code), Detail: r.Detail, Message: message.Of(r)}, true
	}
	return errors.AsType[*Refusal](err)
}

// UnlessRefused returns nil for an error of which [IsRefusal] is true, and any other as it is.
func UnlessRefused(err error, codes ...string) error {
	if IsRefusal(err, codes...) {
		return nil
	}
	return err
}

// IsRefusal reports whether an error is a refusal with one of the codes, or with any if none is given.
func IsRefusal(err error, codes ...string) bool {
	r, ok := AsRefusal(err)
	return ok && (len(codes) == 0 || slices.Contains(codes, r.Code))
}
