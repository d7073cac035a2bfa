package wechat

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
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
	// OverQuota means that the merchant's or the winner's quota is used up for today.
	OverQuota
	// Rejected is a fault of one bill, which needs a person.
	Rejected
	// MerchantFault would meet every bill alike, until a person mends the account or the settings.
	MerchantFault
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

// Error holds the status, the code and the message, since one code covers many causes. Parked bills
// and holds store this text and are found by it, so its form must not change.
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

// BlameBill makes a fault of the merchant one of the bill, for a caller who knows better.
func BlameBill(err error) error {
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Kind == MerchantFault {
		failure.Kind = Rejected
	}
	return err
}

func (c *Client) failure(response *http.Response, body []byte, signed bool) *Failure {
	f := &Failure{Status: response.StatusCode, Signed: signed}
	if json.Unmarshal(body, f) == nil && f.Status < http.StatusInternalServerError {
		f.Kind = c.kindOf(f, response.Request.Method == http.MethodGet)
	}
	return f
}

func (c *Client) kindOf(f *Failure, query bool) Kind {
	switch {
	case f.Code == c.QuotaCode:
		return OverQuota
	case f.Status == http.StatusTooManyRequests:
		return Unknown
	}
	switch f.Code {
	case "NOT_FOUND":
		return NotFound
	case c.NotEnoughCode:
		return NotEnough
	case "SIGN_ERROR", "NO_AUTH":
		return MerchantFault
	case "INVALID_REQUEST":
		// A query holds nothing but a bill's number, so nothing in it can be the bill's fault.
		if query || !f.NamesWinner() && slices.ContainsFunc(c.MerchantFaultWords, f.mentions) {
			return MerchantFault
		}
		return Rejected
	case "PARAM_ERROR":
		return Rejected
	}
	return Unknown
}

// NamesWinner reports whether the message is about an openid, though it may name the app too.
func (f *Failure) NamesWinner() bool { return f.mentions("openid") }

func (f *Failure) mentions(word string) bool {
	return strings.Contains(strings.ToLower(f.Message), strings.ToLower(word))
}

// QuotaZone is the one in which WeChat counts a quota's days. Beijing has no summer time.
var QuotaZone = time.FixedZone("Beijing", 8*60*60)

// QuotaRenewal returns when to try again after a quota's refusal: at the next midnight.
// Just after one, WeChat's clock may still be in the day before, so the wait is only until it cannot be.
func QuotaRenewal(refused time.Time) time.Time {
	year, month, day := refused.In(QuotaZone).Date()
	if sure := time.Date(year, month, day, 0, 0, 0, 0, QuotaZone).Add(maxSkew); refused.Before(sure) {
		return sure
	}
	return time.Date(year, month, day+1, 0, 0, 0, 0, QuotaZone)
}
