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
	"strconv"
	"time"

	"github.com/go-sql-driver/mysql"
)

// abandonedAfter is how long the server keeps the transaction, and so the
// locks, of a node that has frozen or been cut off. Its own default is 8 hours.
const abandonedAfter = 20 * time.Second

// parseMySQL never quotes the address in an error, since it holds a password.
func parseMySQL(address string) (*mysql.Config, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "mysql" || u.Hostname() == "" || len(u.Path) < 2 {
		return nil, errors.New("the database URL must look like mysql://user:password@host:3306/name, with any / ? # or % in the password percent-encoded")
	}
	options := u.Query()
	if options.Get("collation") != "" || cmp.Or(options.Get("charset"), "utf8mb4") != "utf8mb4" {
		return nil, errors.New("the database URL may set no collation or charset: redrain speaks utf8mb4")
	}
	if options.Has("strict") { // the driver would panic
		return nil, errors.New("the database URL may not set strict: redrain is always strict")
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
	settings.RejectReadOnly = true    // leave a primary that a failover has made a replica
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
