package web

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// PublicURL is the address that players use, perhaps with a path, and without a slash at its end.
// The zero value says that it is not known.
type PublicURL string

var (
	// A path goes into pages, cookies and headers as it is, so it holds nothing to escape.
	plainPath = regexp.MustCompile(`^(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*$`)
	// The server answers with and without the path, so it must not begin as one of its own does.
	ownRoots = []string{"admin", "cluster", "debug", "healthz", "metrics", "openapi.json", "play", "readyz", "v1"}
)

// UnmarshalText reads an address such as https://example.com/rain.
func (p *PublicURL) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*p = ""
		return nil
	}
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(string(text)), "/"))
	if err != nil || !plainOrigin.MatchString(u.Scheme+"://"+u.Host) || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return errors.New("write an address such as https://play.example.com or https://example.com/rain, in ASCII and without a query")
	}
	if !plainPath.MatchString(u.Path) {
		return errors.New("its path may hold only A-Z, a-z, 0-9, and . _ ~ -")
	}
	if first, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/"); slices.Contains(ownRoots, first) {
		return errors.New("its path must not begin with /" + first + ", which the server adds itself; leave that out, or choose another")
	}
	// Browsers leave the usual port out of an origin.
	host := strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	*p = PublicURL(u.Scheme + "://" + host + u.Path)
	return nil
}

// Path returns what a proxy puts before the server's own paths, such as "/rain", or "".
func (p PublicURL) Path() string {
	_, rest, _ := strings.Cut(string(p), "://")
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		return rest[slash:]
	}
	return ""
}

// Link returns the address of one of the server's paths, or only the path if the address is not known.
func (p PublicURL) Link(path string) string { return string(p) + path }

// URL returns the address in parts, which are all empty if it is not known.
func (p PublicURL) URL() *url.URL {
	if u, err := url.Parse(string(p)); err == nil {
		return u
	}
	return &url.URL{}
}

// Origin returns the address without its path.
func (p PublicURL) Origin() string { return strings.TrimSuffix(string(p), p.Path()) }

// CrossOriginProtection refuses what other sites make a browser send. It knows the public
// origin for ours, since a proxy may replace the Host with which an Origin is compared.
func (p PublicURL) CrossOriginProtection() *http.CrossOriginProtection {
	protection := http.NewCrossOriginProtection()
	if p != "" {
		_ = protection.AddTrustedOrigin(p.Origin()) // UnmarshalText has checked it
	}
	return protection
}

// IsLoopback reports whether the address leads every device to itself.
func (p PublicURL) IsLoopback() bool {
	host := p.URL().Hostname()
	ip, _ := netip.ParseAddr(host) // a name gives the zero address, which is neither
	return ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+strings.TrimSuffix(host, "."), ".localhost")
}
