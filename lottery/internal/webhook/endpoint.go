package webhook

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/redrain/redrain/internal/ident"
)

const (
	defaultPerSecond   = 2000
	defaultConcurrency = 64
	maxPerSecond       = 1_000_000
	maxConcurrency     = 1024
	maxSecrets         = 8

	secretPrefix = "whsec_"
	// minSecretChars is the specification's least key, of 24 bytes, in base64.
	minSecretChars = 32
)

// Endpoint is a receiver of webhooks.
type Endpoint struct {
	Name, URL string
	// Secrets look like whsec_…. Each signs every request, so that a key can be rotated.
	Secrets []string
	// PerSecond and Concurrency limit requests, for the whole cluster. If 0, they are 2,000 and 64.
	PerSecond, Concurrency int
}

// Check says what is wrong with an endpoint. It never quotes the URL or a secret.
func (e Endpoint) Check() error {
	if !ident.Valid(e.Name) {
		return errors.New("a webhook endpoint's name must be 1 to 64 letters, digits, _ or -")
	}
	_, err := e.signers()
	if err = errors.Join(e.checkURL(), err, e.checkLimits()); err != nil {
		return fmt.Errorf("webhook endpoint %s: %w", e.Name, err)
	}
	return nil
}

func (e Endpoint) checkURL() error {
	if u, err := url.Parse(e.URL); err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("its URL must look like https://example.com/path")
	}
	return nil
}

func (e Endpoint) checkLimits() error {
	switch {
	case e.PerSecond < 0 || e.PerSecond > maxPerSecond:
		return fmt.Errorf("its rate must be 1 to %d a second, not %d", maxPerSecond, e.PerSecond)
	case e.Concurrency < 0 || e.Concurrency > maxConcurrency:
		return fmt.Errorf("its concurrency must be 1 to %d, not %d", maxConcurrency, e.Concurrency)
	}
	return nil
}

func (e Endpoint) signers() ([]*standardwebhooks.Webhook, error) {
	const remedy = "make one with: echo whsec_$(openssl rand -base64 32)"
	if len(e.Secrets) == 0 || len(e.Secrets) > maxSecrets {
		return nil, fmt.Errorf("it needs 1 to %d secrets; %s", maxSecrets, remedy)
	}
	signers := make([]*standardwebhooks.Webhook, len(e.Secrets))
	for i, secret := range e.Secrets {
		key, prefixed := strings.CutPrefix(secret, secretPrefix)
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil || !prefixed || len(strings.TrimRight(key, "=\r\n")) < minSecretChars {
			return nil, fmt.Errorf("its secret number %d must be whsec_ and then at least 24 bytes in base64; %s", i+1, remedy)
		}
		signers[i] = signer
	}
	return signers, nil
}
