package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

const maxCodeBytes = 40

// Outcome is what came back for one request.
type Outcome struct {
	// Status is 0 when no answer came.
	Status int `json:"status"`
	// Code is the problem's code, a draw's result, or why no answer came.
	Code string `json:"code"`
}

func (o Outcome) String() string {
	if o.Status == 0 {
		return o.Code
	}
	return strings.TrimSpace(fmt.Sprint(o.Status, " ", o.Code))
}

// Failed tells trouble from the answers that are part of the game, such as sold_out.
func (o Outcome) Failed() bool {
	return o.Status == 0 || o.Status == http.StatusTooManyRequests || o.Status >= http.StatusInternalServerError
}

// unknown reports whether a draw with this outcome may or may not have been rolled.
func (o Outcome) unknown() bool {
	return o.Status == 0 || o.Status >= http.StatusInternalServerError || o.Code == "in_progress"
}

func outcomeOf(ctx context.Context, kind Kind, r response, err error) Outcome {
	switch {
	case err != nil && ctx.Err() != nil:
		return Outcome{Code: "cut_off"}
	case timedOut(err):
		return Outcome{Code: "timeout"}
	case err != nil:
		return Outcome{Code: "connection_failed"}
	case kind != Draw && r.status < http.StatusBadRequest:
		return Outcome{Status: r.status}
	}
	var body struct{ Code, Result string }
	_ = json.Unmarshal(r.body, &body) // a proxy's page has no code
	code := cmp.Or(body.Code, body.Result)
	return Outcome{r.status, code[:min(len(code), maxCodeBytes)]}
}
