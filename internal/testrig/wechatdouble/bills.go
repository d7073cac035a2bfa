package wechatdouble

import "time"

const (
	waiting    = "WAIT_USER_CONFIRM"
	cancelling = "CANCELING"
)

// Bill is a transfer as WeChat sees it.
type Bill struct {
	Number, TransferNo, OpenID string
	Fen                        int64
	State, FailReason          string
	// Body is the request that created it.
	Body string

	secret  string
	created time.Time
}

func (b Bill) details() fields {
	return fields{
		"mch_id": MerchantID, "out_bill_no": b.Number, "transfer_bill_no": b.TransferNo, "state": b.State,
		"fail_reason": b.FailReason, "transfer_amount": b.Fen, "openid": b.OpenID,
	}
}

// find first closes a bill that has waited for a day.
func (s *Server) find(number string) *Bill {
	b := s.bills[number]
	if b != nil && b.State == waiting && s.now().Sub(b.created) >= 24*time.Hour {
		s.close(b, "FAIL", "OVERDUE_CLOSE")
	}
	return b
}

func (s *Server) close(b *Bill, state, reason string) {
	b.State, b.FailReason = state, reason
	s.balanceFen += b.Fen
}

// Bill returns one bill, or the zero value.
func (s *Server) Bill(number string) Bill {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.find(number); b != nil {
		return *b
	}
	return Bill{}
}

// Bills returns all bills, in no order.
func (s *Server) Bills() (bills []Bill) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for number := range s.bills {
		bills = append(bills, *s.find(number))
	}
	return bills
}

// Confirm is the winner's tap on a package. It returns the number of the bill that this paid, or "".
func (s *Server) Confirm(packageInfo string) (number string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for number := range s.bills {
		if b := s.find(number); b.secret == packageInfo && b.State == waiting {
			b.State = "SUCCESS"
			return number
		}
	}
	return ""
}

// Fail ends a bill that waits, for a reason of WeChat's own.
func (s *Server) Fail(number, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.find(number); b != nil && b.State == waiting {
		s.close(b, "FAIL", reason)
	}
}

// SetBalance empties the account, or tops it up.
func (s *Server) SetBalance(fen int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.balanceFen = fen
}
