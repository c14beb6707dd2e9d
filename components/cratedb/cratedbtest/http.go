package cratedbtest

import (
	"encoding/json"
	"net/http"
)

// maxReasons is how many failed rows of a bulk request get one.
const maxReasons = 10

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if user, password, _ := r.BasicAuth(); (user != User || password != Password) && r.Header.Get("Authorization") != "Bearer "+Token {
		http.Error(w, `password authentication failed for user "`+user+`"`, http.StatusUnauthorized)
		return
	}
	if r.Method != http.MethodPost || r.URL.Path != "/_sql" {
		http.NotFound(w, r)
		return
	}
	reply, refused := s.answer(r)
	if refused != nil {
		w.WriteHeader(refused.Code / 10)
		reply = map[string]any{"error": refused}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func (s *Server) answer(r *http.Request) (map[string]any, *refusal) {
	var request struct {
		Statement string  `json:"stmt"`
		Bulk      [][]any `json:"bulk_args"`
	}
	decoder := json.NewDecoder(r.Body)
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return nil, refuse(4000, "SQLParseException[Failed to parse source: %v]", err)
	}
	outcome, refused := s.execute(request.Statement, request.Bulk)
	switch {
	case refused != nil:
		return nil, refused
	case request.Bulk == nil:
		return map[string]any{"rows": outcome.rows, "rowcount": len(outcome.rows)}, nil
	case s.Old && len(outcome.perRow) == 1 && outcome.perRow[0] != nil:
		return nil, outcome.perRow[0]
	}
	results, failures := make([]map[string]any, len(outcome.perRow)), 0
	for i, failure := range outcome.perRow {
		if results[i] = map[string]any{"rowcount": 1}; failure != nil {
			if results[i]["rowcount"], failures = -2, failures+1; !s.Old && failures <= maxReasons {
				results[i]["error"] = failure
			}
		}
	}
	return map[string]any{"results": results}, nil
}
