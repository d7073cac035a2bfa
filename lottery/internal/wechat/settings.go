package wechat

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
)

const (
	minTransferFen = 10
	// From this amount WeChat wants the winner's real name, which we do not have.
	realNameFen          = 200_000
	maxRequestsPerSecond = 100
	apiKeyBytes          = 32
)

var identifier = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Settings describe a merchant's account. docs/wechat.md gives the defaults.
type Settings struct {
	MerchantID string `yaml:"merchant_id"`
	AppID      string `yaml:"app_id"`
	// Serial names the merchant's certificate, whose key is in PrivateKeyFile.
	Serial         string `yaml:"serial"`
	PrivateKeyFile string `yaml:"private_key_file"`
	// PublicKeyFiles has a PEM file for the id of each of WeChat's keys.
	PublicKeyFiles map[string]string `yaml:"public_key_files"`
	APIv3Key       string            `yaml:"api_v3_key"`

	NotifyURL         string `yaml:"notify_url"`
	BaseURL           string `yaml:"base_url"`
	SceneID           string `yaml:"scene_id"`
	MaxTransferFen    int64  `yaml:"max_transfer_fen"`
	RequestsPerSecond int    `yaml:"requests_per_second"`
	// NotEnoughCode is the error code of an empty account.
	NotEnoughCode string `yaml:"not_enough_code"`
	// UnconfirmedReason is the fail_reason of a bill that its winner let lapse.
	UnconfirmedReason string `yaml:"unconfirmed_reason"`
}

// Check reads the key files and names every setting that is wrong. It quotes
// no value, since a secret may have been put in the wrong place.
func (s Settings) Check() error {
	_, err := New(s, nil)
	return err
}

func (s Settings) withDefaults() Settings {
	s.BaseURL = cmp.Or(s.BaseURL, "https://api.mch.weixin.qq.com")
	s.SceneID = cmp.Or(s.SceneID, "1000")
	s.MaxTransferFen = cmp.Or(s.MaxTransferFen, 20_000)
	s.RequestsPerSecond = cmp.Or(s.RequestsPerSecond, 50)
	s.NotEnoughCode = cmp.Or(s.NotEnoughCode, "NOT_ENOUGH")
	s.UnconfirmedReason = cmp.Or(s.UnconfirmedReason, "OVERDUE_CLOSE")
	return s
}

func (s Settings) checkValues() error {
	const fromPlatform = "must be the letters and digits that the merchant platform shows"
	return errors.Join(
		require(identifier.MatchString(s.MerchantID), "merchant_id", fromPlatform),
		require(identifier.MatchString(s.AppID), "app_id", fromPlatform),
		require(identifier.MatchString(s.Serial), "serial", fromPlatform),
		require(identifier.MatchString(s.SceneID), "scene_id", fromPlatform),
		require(len(s.APIv3Key) == apiKeyBytes, "api_v3_key", "must be the 32 characters set on the merchant platform"),
		require(len(s.PublicKeyFiles) > 0, "public_key_files", "must map the id of WeChat Pay's public key to its PEM file"),
		require(s.NotifyURL == "" || isNotifyURL(s.NotifyURL), "notify_url", "must be an https URL without a query, such as https://example.com/v1/wechat/notify"),
		require(isBaseURL(s.BaseURL), "base_url", "must be https:// and a host, or http:// and a loopback address"),
		require(s.MaxTransferFen >= minTransferFen && s.MaxTransferFen < realNameFen, "max_transfer_fen", "must be from 10 to 199999"),
		require(s.RequestsPerSecond > 0 && s.RequestsPerSecond <= maxRequestsPerSecond, "requests_per_second", "must be from 1 to 100"),
	)
}

func require(holds bool, setting, rule string) error {
	if holds {
		return nil
	}
	return fmt.Errorf("wechat: %s %s", setting, rule)
}

func plainURL(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	return u, err == nil && u.Host != "" && u.User == nil && u.RawQuery == "" && !u.ForceQuery && u.Fragment == ""
}

func isNotifyURL(text string) bool {
	u, ok := plainURL(text)
	return ok && u.Scheme == "https"
}

func isBaseURL(text string) bool {
	u, ok := plainURL(text)
	return ok && (u.Path == "" || u.Path == "/") && (u.Scheme == "https" || u.Scheme == "http" && net.ParseIP(u.Hostname()).IsLoopback())
}
