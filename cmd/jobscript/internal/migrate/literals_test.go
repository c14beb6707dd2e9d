package migrate

import (
	"strings"
	"testing"

	"github.com/jobscript/jobscript/grammar/java"
)

func withoutPasswords(code string) string {
	v := vault{routineArguments: map[argument]bool{}}
	v.noteParameters(`class Db { static void open(String user, String password, int port) {} }`)
	return v.inJava(code, secretPlace{words: []string{"job"}})
}

// In each piece of Java, the password starts with zq and ends with qz.
func TestPasswordsLeaveJava(t *testing.T) {
	for code := range strings.Lines(`"CREATE USER a WITH ENCRYPTED PASSWORD 'zq it''s qz' LOGIN"
"CREATE LOGIN a WITH PASSWORD = N'zqqz'"
"CREATE USER 'a'@'%' IDENTIFIED BY 'zqqz'"
"ALTER USER a IDENTIFIED WITH mysql_native_password BY 'zqqz'"
"SET PASSWORD = PASSWORD('zqqz')"
"ALTER USER a IDENTIFIED BY zqqz"
"CREATE DATABASE LINK l CONNECT TO a IDENTIFIED BY zqqz USING 'db'"
"ALTER USER a IDENTIFIED BY \"zq qz\""
"SELECT * FROM dblink('host=h password=zqqz dbname=d', 'select 1')"
"COPY t FROM 's3://b' CREDENTIALS 'aws_access_key_id=a;aws_secret_access_key=zq/qz'"
"COPY INTO t CREDENTIALS = (AWS_KEY_ID='a' AWS_SECRET_KEY='zqqz')"
"jdbc:oracle:thin:scott/zqqz@db.test:1521:x"
"jdbc:sqlserver://db.test;user=a;password={zq;qz};encrypt=true"
"jdbc:db2://db.test/d:password=zqqz;"
"jdbc:mysql://(host=db.test,password=zqqz)/d"
"jdbc:postgresql://db.test/d?password=%40zqqz"
"ftp://a:zq@qz@files.test/"
"mysqldump -u a -pzqqz shop"
"sqlplus -s a/zqqz@db"
"sqlcmd -U a -P zqqz"
"curl -u a:zqqz http://api.test"
"sshpass -p 'zqqz' ssh h"
"export PGPASSWORD=zqqz; psql"
"Bearer zqaaaaaaaaaaaaaaaaqz"
"{\"user\": \"a\", \"password\": \"zq qz\"}"
"<wsse:Password Type=\"text\">zqqz</wsse:Password>"
java.sql.DriverManager.getConnection(url(1, 2), "a", "zqqz")
new java.net.PasswordAuthentication("a", "zqqz".toCharArray())
source.setPassword("zqqz")
row1.password.equals("zqqz")
props.getProperty("db.password", "zqqz")
Db.open("a", "zqqz", 1)
1 /* getConnection(url, "a", "zqqz"); */
1 // ftp://a:zqqz@files.test`) {
		got := withoutPasswords(code)
		if _, err := java.ParseExpr(got); err != nil || strings.Contains(got, "zq") || strings.Contains(got, "qz") {
			t.Errorf("%s became %s (%v)", code, got, err)
		}
	}
	for _, code := range []string{`String pwd = "zqqz", user = "a";`, `static String getPassword() { return "zqqz"; }`} {
		if got := withoutPasswords(code); strings.Contains(got, "zqqz") {
			t.Errorf("%s became %s", code, got)
		}
	}
}

func TestOtherLiteralsStay(t *testing.T) {
	for code := range strings.Lines(`"UPDATE u SET password='" + row1.pw + "' WHERE name='a'"
"UPDATE u SET password=new_password, pwd = ? WHERE a.password=b.password"
"SELECT 'password', 'reset password ' || name || 'x' FROM u WHERE password = '' AND token = 'word'"
"rows are identified by their key"
"ALTER USER a IDENTIFIED BY " + context.pw
"ALTER USER a IDENTIFIED BY '" + context.pw + "'"
String.format("{\"password\": \"%s\"}", x)
"mysql -u a -P3306 -p shop"
"Basic information"
"http://a.test:80/b@c"
Db.open("ada", context.pw, 1)
props.put("user", "ada")
/**/ "a" /* password`) {
		if got := withoutPasswords(code); got != code {
			t.Errorf("%s became %s", code, got)
		}
	}
}
