package cratedbtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"
)

func (s *Server) accept() {
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		go s.converse(conn)
	}
}

// converse speaks PostgreSQL's simple protocol, and hangs up on anything else.
func (s *Server) converse(conn net.Conn) {
	defer conn.Close()
	client := pgproto3.NewBackend(conn, conn)
	if !logIn(conn, client) {
		return
	}
	for {
		if client.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'}); client.Flush() != nil {
			return
		}
		message, _ := client.Receive()
		query, ok := message.(*pgproto3.Query)
		if !ok {
			return
		}
		outcome, refused := s.execute(query.String, nil)
		switch {
		case s.HangsUp && strings.HasPrefix(query.String, "COPY"):
			return
		case refused != nil:
			state := map[int]string{4041: "42P01", 4043: "42703", 4091: "23505"}[refused.Code]
			client.Send(&pgproto3.ErrorResponse{Severity: "ERROR", Code: cmp.Or(state, "XX000"), Message: refused.Message})
		default:
			sendResult(client, outcome, strings.Fields(query.String)[0])
		}
	}
}

func logIn(conn net.Conn, client *pgproto3.Backend) bool {
	message, _ := client.ReceiveStartupMessage()
	if _, wantsTLS := message.(*pgproto3.SSLRequest); wantsTLS {
		_, _ = conn.Write([]byte("N"))
		message, _ = client.ReceiveStartupMessage()
	}
	startup, ok := message.(*pgproto3.StartupMessage)
	if client.Send(&pgproto3.AuthenticationCleartextPassword{}); !ok || client.Flush() != nil {
		return false
	}
	user := startup.Parameters["user"]
	message, _ = client.Receive()
	if answer, ok := message.(*pgproto3.PasswordMessage); !ok || answer.Password != Password || user != User {
		client.Send(&pgproto3.ErrorResponse{Severity: "FATAL", Code: "28000", Message: `password authentication failed for user "` + user + `"`})
		_ = client.Flush()
		return false
	}
	client.Send(&pgproto3.AuthenticationOk{})
	client.Send(&pgproto3.ParameterStatus{Name: "standard_conforming_strings", Value: "on"})
	return true
}

func sendResult(client *pgproto3.Backend, outcome *result, verb string) {
	types := map[string]uint32{"INTEGER": pgtype.Int4OID, "BIGINT": pgtype.Int8OID, "DOUBLE PRECISION": pgtype.Float8OID, "OBJECT": pgtype.JSONOID}
	description := &pgproto3.RowDescription{}
	for _, c := range outcome.columns {
		description.Fields = append(description.Fields,
			pgproto3.FieldDescription{Name: []byte(c.name), DataTypeOID: cmp.Or(types[c.kind], pgtype.VarcharOID), TypeModifier: -1})
	}
	if description.Fields != nil {
		client.Send(description)
	}
	for _, row := range outcome.rows {
		values := make([][]byte, len(row))
		for i, value := range row {
			if outcome.columns[i].kind == "OBJECT" && value != nil {
				values[i], _ = json.Marshal(value)
			} else if value != nil {
				values[i] = fmt.Append([]byte{}, value)
			}
		}
		client.Send(&pgproto3.DataRow{Values: values})
	}
	client.Send(&pgproto3.CommandComplete{CommandTag: []byte(verb + " 1")})
}
