package redisdb

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/redrain/redrain/internal/hostlist"
)

const (
	sentinelForm = "redis+sentinel://user:password@sentinel1:26379,sentinel2:26379/name"
	sentinelPort = "26379"
)

// No error quotes the URL or what a parser says of it, since either may hold a password.
var (
	errURL = errors.New("the Redis URL must look like redis://host:6379, rediss://user:password@host:6379,host2:6379 or " + sentinelForm +
		", with any / ? # or % in the password percent-encoded")
	errSentinelURL = errors.New("a URL of sentinels must look like " + sentinelForm +
		"?sentinel_username=…&sentinel_password=…, where name is that of `sentinel monitor`, and the passwords are percent-encoded")
)

// target is what a URL names.
type target struct {
	// seeds has the options of the data servers, once for each host. Behind sentinels, only their hosts are yet to be found.
	seeds []*redis.Options
	// name is the one under which the sentinels monitor the primary. It is empty without them.
	name                               string
	sentinelUsername, sentinelPassword string
}

func parseURL(address string) (*target, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	scheme, viaSentinels := strings.CutSuffix(scheme, "+sentinel")
	bad := errURL
	if viaSentinels {
		bad = errSentinelURL
	}
	because := func(cause string) error { return fmt.Errorf("%s; %w", cause, bad) }
	if strings.Contains(rest, scheme+"://") || strings.Contains(rest, "+sentinel://") {
		return nil, because("this is a list of URLs, where only the hosts may be a list")
	}
	// url.Parse takes only one host, so the list is cut out first.
	at := strings.LastIndexByte(rest, '@') + 1
	account, hosts, tail := rest[:at], rest[at:], ""
	if i := strings.IndexAny(hosts, "/?"); i >= 0 {
		hosts, tail = hosts[:i], hosts[i:]
	}
	path, rawQuery, _ := strings.Cut(tail, "?")
	query, err := url.ParseQuery(rawQuery)
	if err != nil || strings.ContainsAny(account, "/?#") || strings.Contains(tail, "#") {
		return nil, bad
	}
	take := func(option string) string {
		defer query.Del(option)
		return query.Get(option)
	}
	t, authority := &target{}, take("tls-ca")
	if viaSentinels {
		t.sentinelUsername, t.sentinelPassword = take("sentinel_username"), take("sentinel_password")
		name, number, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
		path = "/" + number
		switch t.name, err = url.PathUnescape(name); {
		case err != nil:
			return nil, bad
		case name == "":
			return nil, because("the primary's name is missing")
		case t.sentinelUsername != "" && t.sentinelPassword == "":
			return nil, because("sentinel_username needs sentinel_password")
		}
	}
	if _, err := redis.ParseURL("redis://host?" + query.Encode()); err != nil {
		return nil, because(blameParameter(query))
	}
	list, err := hostlist.Split(hosts)
	if err != nil {
		return nil, because(err.Error())
	}
	for _, host := range list {
		if _, _, err := net.SplitHostPort(host); err != nil && viaSentinels {
			host += ":" + sentinelPort
		}
		options, err := redis.ParseURL(scheme + "://" + account + host + path + "?" + query.Encode())
		if err != nil || options.Network != "tcp" {
			return nil, bad
		}
		if err := insist(options, authority); err != nil {
			return nil, err
		}
		t.seeds = append(t.seeds, options)
	}
	return t, nil
}

// blameParameter quotes only a name that is plainly one. Any other may be the rest of a password with an & in it.
func blameParameter(query url.Values) string {
	for name := range query {
		if strings.HasPrefix(name, "sentinel") {
			return fmt.Sprintf("this kind of URL has no parameter %q", name)
		}
	}
	return "a parameter after the ? is unknown, or has a bad value"
}

// insist sets what the store relies on, and the authority to trust, if there is one.
func insist(options *redis.Options, authorityFile string) error {
	for _, chosen := range []*time.Duration{&options.DialTimeout, &options.ReadTimeout, &options.WriteTimeout} {
		if *chosen <= 0 { // go-redis would wait for ever
			*chosen = timeout
		}
	}
	options.ContextTimeoutEnabled = true
	options.DialerRetries, options.MaintNotificationsConfig = 1, &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	if options.TLSConfig != nil {
		options.TLSConfig.ServerName = "" // each server is checked against the host that is dialled
	}
	switch {
	case authorityFile == "":
		return nil
	case options.TLSConfig == nil:
		return errors.New("tls-ca needs TLS: start the Redis URL with rediss:// or rediss+sentinel://")
	}
	certificates, err := os.ReadFile(authorityFile)
	if options.TLSConfig.RootCAs = x509.NewCertPool(); !options.TLSConfig.RootCAs.AppendCertsFromPEM(certificates) {
		return errors.Join(errors.New("tls-ca must name a file of PEM certificates"), err)
	}
	return nil
}
