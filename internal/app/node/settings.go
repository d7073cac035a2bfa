package node

import (
	"log/slog"
	"net"
	"time"

	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/certificate"
	"github.com/redrain/redrain/internal/web"
	"github.com/redrain/redrain/lottery"
)

// Settings say where a node's data lives, and how it serves.
type Settings struct {
	// DataDir holds the segments and, without a DatabaseURL, the SQLite files.
	DataDir     string
	DatabaseURL string
	// AppSecret is the database's own if empty.
	AppSecret, PreviousAppSecret string
	// TokenAudience, if set, must be named in the aud of players' tokens.
	TokenAudience string
	Limits        api.Limits
	Overload      OverloadSettings
	// AdminListener, if set, takes /admin off the public address. Serve closes it.
	AdminListener net.Listener
	Cluster       ClusterSettings
	Tiles         web.Tiles
	Endpoints     []lottery.Endpoint
	// WeChat is nil on a node that cannot pay through it.
	WeChat *lottery.WeChatSettings
	// DrainDelay is how long a node that was told to stop still takes requests.
	DrainDelay time.Duration

	// Certificate, if set, makes both addresses speak HTTPS alone.
	Certificate *certificate.Pair

	Now    func() time.Time
	Logger *slog.Logger
}
