package desk

import (
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/lottery"
)

const (
	codeInvalid      = "invalid_request"
	codeUnauthorized = "unauthorized"
	codeForbidden    = "forbidden"
	codeNotFound     = "not_found"
	codeNameTaken    = "name_taken"
	codeLastOwner    = "last_owner"
	codeThrottled    = "rate_limited"
	codeOverloaded   = "overloaded"
)

// Refusal is a definite no, which has changed nothing and may be shown to the actor.
type Refusal struct {
	Code string
	// Field is the input at fault, if one is.
	Field  string
	Detail string
	// Message is the detail with its code and values.
	Message message.Message
}

// Error returns the detail.
func (r *Refusal) Error() string { return r.Detail }

// AsMessage lets [message.Of] find the detail's code and values.
func (r *Refusal) AsMessage() message.Message { return r.Message }

// Status returns the HTTP status that says so.
func (r *Refusal) Status() int {
	switch r.Code {
	case codeInvalid:
		return http.StatusBadRequest
	case codeUnauthorized:
		return http.StatusUnauthorized
	case codeForbidden:
		return http.StatusForbidden
	case codeNotFound:
		return http.StatusNotFound
	case codeThrottled:
		return http.StatusTooManyRequests
	case codeOverloaded:
		return http.StatusServiceUnavailable
	}
	return http.StatusConflict
}

func refuse(code, format string, args ...any) error {
	return &Refusal{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func invalid(field, format string, args ...any) error {
	return &Refusal{Code: codeInvalid, Field: field, Detail: field + " " + fmt.Sprintf(format, args...)}
}

// AsRefusal finds a refusal in an error of the desk, the ledger's among them.
func AsRefusal(err error) (*Refusal, bool) {
	if r, ok := errors.AsType[*lottery.Refusal](err); ok {
		return &Refusal{Code: string(r.Code), Detail: r.Detail, Message: message.Of(r)}, true
	}
	return errors.AsType[*Refusal](err)
}

// maxRemarkBytes leaves room for the actor's name in the ledger's record.
const maxRemarkBytes = 700

func checkRemark(field, remark string) error {
	if len(remark) > maxRemarkBytes || !utf8.ValidString(remark) {
		return invalid(field, "must be UTF-8 text of at most %d bytes", maxRemarkBytes)
	}
	return nil
}
