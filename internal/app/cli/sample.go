package cli

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/redrain/redrain/lottery"
)

type webhooksTestCommand struct {
	Endpoint string `arg:"" optional:"" help:"An endpoint's name; all by default."`
	deliveryFlags
}

func (*webhooksTestCommand) Help() string {
	return "Give it the server's --webhook-url and --webhook-secret, or its --settings. " +
		"The sample has the type webhook.test, names no award and asks for no payment.\n\n" +
		examples("webhooks test --webhook-url http://127.0.0.1:9000", "webhooks test cafe --settings settings.yaml")
}

// sampleReply is what came of one endpoint's sample.
type sampleReply struct {
	Endpoint  string `json:"endpoint"`
	Delivered bool   `json:"delivered"`
	// Status is 0 without an HTTP answer.
	Status int    `json:"status,omitempty"`
	Millis int64  `json:"ms"`
	Error  string `json:"error,omitempty"`
}

func (c *webhooksTestCommand) Run(e *env) error {
	endpoints, err := c.chosen()
	if err != nil {
		return err
	}
	replies := make([]sampleReply, len(endpoints))
	var sending sync.WaitGroup
	for i, endpoint := range endpoints {
		sending.Go(func() {
			start := time.Now()
			status, err := endpoint.SendSample(e.ctx)
			replies[i] = sampleReply{Endpoint: endpoint.Name, Delivered: err == nil, Status: status, Millis: time.Since(start).Milliseconds()}
			if err != nil {
				replies[i].Error = err.Error()
			}
		})
	}
	if sending.Wait(); e.ctx.Err() != nil {
		return e.ctx.Err()
	}
	var failed []string
	for _, reply := range replies {
		if !reply.Delivered {
			failed = append(failed, reply.Endpoint)
		}
	}
	err = e.print(map[string][]sampleReply{"endpoints": replies}, func(t *text) {
		for _, reply := range replies {
			reply.describe(t)
		}
	})
	if err == nil && failed != nil {
		err = fmt.Errorf("the sample was not delivered to %s", strings.Join(failed, ", "))
	}
	return err
}

func (c *webhooksTestCommand) chosen() ([]lottery.Endpoint, error) {
	file, err := readSettings(c.Settings)
	if err != nil {
		return nil, err
	}
	if c.WebhookURL == "" && len(file.Webhooks) > 0 {
		c.WebhookSecret = "" // a receiver on the same machine may have it in the environment
	}
	endpoints, err := c.endpoints(file)
	switch {
	case err != nil:
		return nil, err
	case len(endpoints) == 0:
		return nil, errors.New("no endpoint is given; add the server's --webhook-url and --webhook-secret, or its --settings")
	case c.Endpoint == "":
		return endpoints, nil
	}
	names := make([]string, len(endpoints))
	for i, endpoint := range endpoints {
		names[i] = endpoint.Name
	}
	if i := slices.Index(names, c.Endpoint); i >= 0 {
		return endpoints[i : i+1], nil
	}
	return nil, fmt.Errorf("there is no endpoint %.70q; the flags and the settings have %s", c.Endpoint, strings.Join(names, ", "))
}

func (r sampleReply) describe(t *text) {
	if r.Delivered {
		t.line("%s: delivered in %s ms: HTTP %d %s", r.Endpoint, number(r.Millis), r.Status, http.StatusText(r.Status))
		return
	}
	t.line("%s: failed after %s ms: %s", r.Endpoint, number(r.Millis), r.Error)
	t.line("  %s", r.advice())
}

func (r sampleReply) advice() string {
	switch {
	case r.Status == 0:
		return "Check the URL, and that this machine can reach the receiver."
	case r.Status/100 == 3:
		return "Redirects are not followed; give the final URL."
	case r.Status == http.StatusUnauthorized, r.Status == http.StatusForbidden:
		return "Check that the receiver has the same secret, verifies the raw body, and has the right time."
	case r.Status == http.StatusNotFound, r.Status == http.StatusMethodNotAllowed:
		return "Check that the URL's path takes a POST."
	case r.Status == http.StatusGone:
		return "For a real event, this answer would turn the endpoint off."
	}
	return "See the receiver's log. It must answer 2xx to a well-signed event, also of a type that it does not know."
}
