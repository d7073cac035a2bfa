package sqldb

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/redrain/redrain/internal/hostlist"
)

// abandonedAfter is how long the server keeps the transaction, and so the
// locks, of a node that has frozen or been cut off. Its own default is 8 hours.
const abandonedAfter = 20 * time.Second

// errBadURL does not quote the address, which holds a password. Nor does any other error here.
var errBadURL = errors.New("the database URL must look like mysql://user:password@host:3306/name, or with a:3306,b:3306,c:3306 " +
	"for the members of a cluster, and with any / ? # or % in the password percent-encoded")

func badURL(cause string) error { return fmt.Errorf("%s; %w", cause, errBadURL) }

// aroundHosts cuts a URL before and after its hosts, since net/url takes only one.
var aroundHosts = regexp.MustCompile(`^([^/]*//(?:[^/?#]*@)?)([^/?#]*)(.*)$`)

// MemberURLs returns a URL for each host that a mysql:// URL lists.
func MemberURLs(address string) (members []*url.URL, _ error) {
	parts := aroundHosts.FindStringSubmatch(address)
	if parts == nil {
		return nil, errBadURL
	}
	// What follows the hosts goes to the server or the driver, whose errors would quote a password in it.
	switch path, _, _ := strings.Cut(strings.TrimPrefix(parts[3], "/"), "?"); {
	case strings.Contains(parts[3], "mysql://"):
		return nil, badURL("this is a list of URLs, where only the hosts may be a list")
	case strings.Contains(path, "@") && strings.ContainsAny(path, ":/"):
		return nil, badURL("a user or a password stands where the database's name should")
	}
	hosts, err := hostlist.Split(parts[2])
	if err != nil {
		return nil, badURL(err.Error())
	}
	for _, host := range hosts {
		u, err := url.Parse(parts[1] + host + parts[3])
		if err != nil || u.Scheme != "mysql" || u.Hostname() == "" {
			return nil, errBadURL
		}
		members = append(members, u)
	}
	return members, nil
}

// parseMySQL returns the driver's settings for each member, in the URL's order.
func parseMySQL(address string) (members []*mysql.Config, _ error) {
	urls, err := MemberURLs(address)
	if err != nil {
		return nil, err
	}
	for i, u := range urls {
		settings, err := parseMember(u)
		if err != nil {
			return nil, err
		}
		if first := slices.IndexFunc(members, func(m *mysql.Config) bool { return m.Addr == settings.Addr }); first >= 0 {
			return nil, fmt.Errorf("hosts %d and %d of the database URL are the same; list each member once", first+1, i+1)
		}
		members = append(members, settings)
	}
	return members, nil
}

func parseMember(u *url.URL) (*mysql.Config, error) {
	if len(u.Path) < 2 {
		return nil, badURL("the database's name is missing")
	}
	options := u.Query()
	if options.Get("collation") != "" || cmp.Or(options.Get("charset"), "utf8mb4") != "utf8mb4" {
		return nil, errors.New("the database URL may set no collation or charset: redrain speaks utf8mb4")
	}
	if options.Has("strict") { // the driver would panic
		return nil, errors.New("the database URL may not set strict: redrain is always strict")
	}
	if slices.Contains([]string{"0", "off", "false"}, strings.ToLower(options.Get("autocommit"))) {
		return nil, errors.New("the database URL may not turn autocommit off: some writes would never be committed")
	}
	authority := options.Get("tls-ca")
	options.Del("tls-ca")
	settings, err := mysql.ParseDSN("tcp(" + net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306")) + ")/?" + options.Encode())
	if err == nil && authority != "" {
		settings.TLS, err = trusting(authority, u.Hostname())
		settings.AllowFallbackToPlaintext = false // whatever tls says beside it
	}
	if err != nil {
		return nil, fmt.Errorf("the database URL's options: %w", err)
	}
	settings.User, settings.DBName = u.User.Username(), u.Path[1:]
	settings.Passwd, _ = u.User.Password()
	insist(settings)
	return settings, nil
}

// insist sets what the stores rely on, whatever the server's defaults are.
func insist(settings *mysql.Config) {
	settings.Timeout = cmp.Or(settings.Timeout, 5*time.Second)
	settings.InterpolateParams = true // one round trip a statement, not three
	settings.ClientFoundRows = true   // count matched rows, as SQLite does
	settings.RejectReadOnly = false   // it would hide the cause; memberConn leaves such a server instead
	settings.MaxAllowedPacket = 0     // ask the server, and send what is larger in pieces
	settings.Logger = &mysql.NopLogger{}
	session := map[string]string{
		"sql_mode":                 "'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'", // refuse rather than truncate
		"autocommit":               "1",
		"wait_timeout":             strconv.Itoa(int(abandonedAfter.Seconds())),
		"innodb_lock_wait_timeout": strconv.Itoa(int(abandonedAfter.Seconds()) + 5), // outlasts an abandoned lock
		"net_write_timeout":        "600",                                           // an export may have a slow reader
	}
	maps.Copy(session, settings.Params)
	settings.Params = session
}

func trusting(authorityFile, host string) (*tls.Config, error) {
	certificates, err := os.ReadFile(authorityFile)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, errors.New("tls-ca must name a file of PEM certificates")
	}
	return &tls.Config{RootCAs: roots, ServerName: host}, nil
}
