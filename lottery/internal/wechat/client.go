// Package wechat speaks WeChat Pay's merchant transfer, API v3. It signs every
// request, believes a bill's state only under WeChat's signature, and sorts
// every failure into the few kinds that call for different handling. It keeps
// no state and never retries; package payout does both. No error quotes a key.
package wechat

import (
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

const (
	billsPath       = "/v3/fund-app/mch-transfer/transfer-bills"
	requestTimeout  = 10 * time.Second
	maxReplyBytes   = 32 << 10
	requestIDHeader = "Request-ID"
)

// Client calls WeChat Pay for one merchant. It is safe for concurrent use.
type Client struct {
	// Settings have their defaults filled in.
	Settings

	privateKey *rsa.PrivateKey
	publicKeys publicKeys
	now        func() time.Time
	pace       *rate.Limiter
	http       *http.Client
}

// New checks the settings and reads their keys. It sends nothing.
func New(settings Settings, now func() time.Time) (*Client, error) {
	settings = settings.withDefaults()
	privateKey, privateErr := readPrivateKey(settings.PrivateKeyFile)
	keys, publicErr := readPublicKeys(settings.PublicKeyFiles, privateKey)
	if err := errors.Join(settings.checkValues(), privateErr, publicErr); err != nil {
		return nil, err
	}
	return &Client{
		Settings: settings, privateKey: privateKey, publicKeys: keys, now: now,
		pace: rate.NewLimiter(rate.Limit(settings.RequestsPerSecond), 1),
		http: &http.Client{
			Timeout:       requestTimeout,
			Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: maxRequestsPerSecond, IdleConnTimeout: time.Minute},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Create sends a body from Body. Sending it again makes no second bill. A request
// may queue for seconds, so permit is asked just before it leaves, and can stop it with an error.
func (c *Client) Create(ctx context.Context, number, body string, permit func() error) (Report, error) {
	if err := c.pace.Wait(ctx); err != nil {
		return Report{}, err
	}
	if err := permit(); err != nil {
		return Report{}, err
	}
	return c.exchange(ctx, number, http.MethodPost, billsPath, body)
}

// Query asks for a bill's state.
func (c *Client) Query(ctx context.Context, number string) (Report, error) {
	return c.call(ctx, number, http.MethodGet, billsPath+"/out-bill-no/"+number)
}

// Cancel asks to close a bill, which may yet succeed.
func (c *Client) Cancel(ctx context.Context, number string) (Report, error) {
	return c.call(ctx, number, http.MethodPost, billsPath+"/out-bill-no/"+number+"/cancel")
}

func (c *Client) call(ctx context.Context, number, method, path string) (Report, error) {
	if err := c.pace.Wait(ctx); err != nil {
		return Report{}, err
	}
	return c.exchange(ctx, number, method, path, "")
}

func (c *Client) exchange(ctx context.Context, number, method, path, body string) (Report, error) {
	request, err := c.request(ctx, method, path, body)
	if err != nil {
		return Report{}, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return Report{}, err
	}
	defer response.Body.Close()
	report, err := c.readReply(response)
	if err == nil && report.Number != number {
		err = fmt.Errorf("the reply is about the bill %.40q", report.Number)
	}
	report.requestID = response.Header.Get(requestIDHeader)
	return report, withRequestID(err, report.requestID)
}

// withRequestID adds to an error what WeChat Pay's support asks for.
func withRequestID(err error, id string) error {
	if err == nil || id == "" {
		return err
	}
	return fmt.Errorf("%w (Request-ID %.128q)", err, id)
}

func (c *Client) request(ctx context.Context, method, path, body string) (*http.Request, error) {
	authorization, err := c.authorization(method, path, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.BaseURL, "/")+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Authorization": {authorization}, "Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"redrain"},
		"Wechatpay-Serial": {c.publicKeys.preferred},
	}
	return request, nil
}

func (c *Client) readReply(response *http.Response) (report Report, err error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return report, err
	}
	succeeded, signed := response.StatusCode == http.StatusOK, response.Header.Get(signatureHeader) != ""
	if succeeded || signed {
		if err := c.verify(response.Header, body); err != nil {
			return report, fmt.Errorf("the reply cannot be trusted: %w", err)
		}
	}
	if !succeeded {
		return report, c.failure(response, body, signed)
	}
	if err := json.Unmarshal(body, &report); err != nil {
		return report, fmt.Errorf("the reply cannot be read: %w", err)
	}
	return report, report.check()
}
