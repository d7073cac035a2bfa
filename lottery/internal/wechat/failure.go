package wechat

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// Kind sorts failed requests by what must be done next. None says that a bill has failed.
type Kind int

// The kinds.
const (
	// Unknown covers lost replies and throttling alike: back off, query, and keep the number.
	Unknown Kind = iota
	// NotFound means that WeChat does not have the bill, so far.
	NotFound
	// NotEnough means that the merchant's account is empty.
	NotEnough
	// Rejected needs a person.
	Rejected
)

// Failure is an error that WeChat has answered with.
type Failure struct {
	Kind    Kind   `json:"-"`
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
	// Signed is false for an error without a signature, such as a gateway's.
	Signed bool `json:"-"`
}

func (f *Failure) Error() string {
	return fmt.Sprintf("WeChat Pay answered %d %.64q: %.200q", f.Status, f.Code, f.Message)
}

// KindOf sorts any error of a Client.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Kind
	}
	return Unknown
}

func (c *Client) failure(status int, body []byte, signed bool) *Failure {
	f := &Failure{Status: status, Signed: signed}
	if json.Unmarshal(body, f) != nil || status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		return f
	}
	switch f.Code {
	case "NOT_FOUND":
		f.Kind = NotFound
	case c.NotEnoughCode:
		f.Kind = NotEnough
	case "PARAM_ERROR", "INVALID_REQUEST", "SIGN_ERROR", "NO_AUTH":
		f.Kind = Rejected
	}
	return f
}
