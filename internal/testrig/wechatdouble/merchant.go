package wechatdouble

import (
	"net/http"
	"time"
)

// MerchantFault is something wrong with the merchant's account, for which WeChat refuses every bill.
type MerchantFault struct {
	Message string
	// EveryRequest refuses queries and cancellations too.
	EveryRequest bool
}

// The known faults. Each is answered with INVALID_REQUEST, as a fault of one bill may be.
var (
	UnlistedAddress = MerchantFault{Message: "此IP地址不允许调用接口", EveryRequest: true}
	UnboundApp      = MerchantFault{Message: "商户号和AppID没有绑定关系"}
	MissingScene    = MerchantFault{Message: "你尚未获取该转账场景"}
)

// ForeignOpenID starts the openids of another app, whose bills are refused with INVALID_REQUEST.
const ForeignOpenID = "oForeign"

// merchant is the state of the account at WeChat.
type merchant struct {
	balanceFen                  int64
	dailyQuotaFen, userQuotaFen int64
	fault                       MerchantFault
	stallsWhenEmpty             bool
}

var beijing = time.FixedZone("Beijing", 8*60*60)

// SetMerchantFault breaks the account, or with the zero value mends it.
func (s *Server) SetMerchantFault(fault MerchantFault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// SetQuotas sets the most that the merchant pays in one day in Beijing: in all, and to one user.
func (s *Server) SetQuotas(dailyFen, userFen int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dailyQuotaFen, s.userQuotaFen = dailyFen, userFen
}

// StallWhenEmpty has an empty account take bills and leave them PROCESSING, instead of refusing them.
func (s *Server) StallWhenEmpty() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stallsWhenEmpty = true
}

// SetBalance empties the operating account, or tops it up.
func (s *Server) SetBalance(fen int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.balanceFen = fen
	for _, b := range s.bills {
		if b.unfunded && b.State == processing {
			s.fund(b)
		}
	}
}

// fund takes a bill's money from the account, or leaves the bill waiting for it.
func (s *Server) fund(b *Bill) {
	if b.unfunded = b.Fen > s.balanceFen; b.unfunded {
		b.State = processing
		return
	}
	s.balanceFen -= b.Fen
	s.hurry(b)
}

func (s *Server) overQuota(openID string, fen int64) bool {
	day := func(t time.Time) string { return t.In(beijing).Format(time.DateOnly) }
	allFen, userFen := fen, fen
	for _, b := range s.bills {
		if day(b.created) != day(s.now()) || b.closedUnpaid() {
			continue
		}
		if allFen += b.Fen; b.OpenID == openID {
			userFen += b.Fen
		}
	}
	return allFen > s.dailyQuotaFen || userFen > s.userQuotaFen
}

func (f MerchantFault) refuses(operation string) (answer, bool) {
	return refusal(http.StatusBadRequest, "INVALID_REQUEST", f.Message), f.Message != "" && (f.EveryRequest || operation == Create)
}
