package node

import (
	"log/slog"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/limit"
)

// serverLog takes net/http's complaints. Any client can cause one, as by hanging
// up in a TLS handshake, so all but panics are logged at most once a second.
type serverLog struct {
	logger *slog.Logger
	lines  limit.Throttle
}

func (l *serverLog) Write(line []byte) (int, error) {
	text := strings.TrimSpace(string(line))
	if strings.HasPrefix(text, "http: panic") || strings.HasPrefix(text, "http2: panic") || l.lines.Due(time.Now()) {
		l.logger.Warn(text)
	}
	return len(line), nil
}
