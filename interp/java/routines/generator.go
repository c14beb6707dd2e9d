package routines

import (
	"math/rand/v2"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() { lang.Declare("routines.TalendDataGenerator").Define(defineGenerator) }

const (
	firstNames = "Abraham,Andrew,Barack,Benjamin,Bill,Calvin,Chester,Dwight,Franklin,George,Gerald,Grover,Harry,Herbert,James," +
		"Jimmy,John,Lyndon,Martin,Millard,Richard,Ronald,Rutherford,Theodore,Thomas,Ulysses,Warren,William,Woodrow,Zachary"
	lastNames = "Washington,Adams,Jefferson,Madison,Monroe,Jackson,Van Buren,Harrison,Tyler,Polk,Taylor,Fillmore,Pierce,Buchanan," +
		"Lincoln,Johnson,Grant,Hayes,Garfield,Arthur,Cleveland,McKinley,Roosevelt,Taft,Wilson,Harding,Coolidge,Hoover,Truman," +
		"Eisenhower,Kennedy,Nixon,Ford,Carter,Reagan,Bush,Clinton,Obama"
	streets = "Main Street,Church Street,Elm Street,Oak Street,Maple Avenue,Park Avenue,Pine Street,Cedar Lane,Lake Drive,Hill Road," +
		"Walnut Street,Sunset Boulevard,River Road,Mill Street,Spring Street,Ridge Road,Market Street,Chestnut Street," +
		"Highland Avenue,Willow Lane,Broadway,Union Street,Water Street,School Street,Forest Drive,Meadow Lane"
	// states gives each state's code, name and capital.
	states = "AL:Alabama:Montgomery,AK:Alaska:Juneau,AZ:Arizona:Phoenix,AR:Arkansas:Little Rock,CA:California:Sacramento," +
		"CO:Colorado:Denver,CT:Connecticut:Hartford,DE:Delaware:Dover,FL:Florida:Tallahassee,GA:Georgia:Atlanta," +
		"HI:Hawaii:Honolulu,ID:Idaho:Boise,IL:Illinois:Springfield,IN:Indiana:Indianapolis,IA:Iowa:Des Moines," +
		"KS:Kansas:Topeka,KY:Kentucky:Frankfort,LA:Louisiana:Baton Rouge,ME:Maine:Augusta,MD:Maryland:Annapolis," +
		"MA:Massachusetts:Boston,MI:Michigan:Lansing,MN:Minnesota:Saint Paul,MS:Mississippi:Jackson," +
		"MO:Missouri:Jefferson City,MT:Montana:Helena,NE:Nebraska:Lincoln,NV:Nevada:Carson City,NH:New Hampshire:Concord," +
		"NJ:New Jersey:Trenton,NM:New Mexico:Santa Fe,NY:New York:Albany,NC:North Carolina:Raleigh,ND:North Dakota:Bismarck," +
		"OH:Ohio:Columbus,OK:Oklahoma:Oklahoma City,OR:Oregon:Salem,PA:Pennsylvania:Harrisburg,RI:Rhode Island:Providence," +
		"SC:South Carolina:Columbia,SD:South Dakota:Pierre,TN:Tennessee:Nashville,TX:Texas:Austin,UT:Utah:Salt Lake City," +
		"VT:Vermont:Montpelier,VA:Virginia:Richmond,WA:Washington:Olympia,WV:West Virginia:Charleston,WI:Wisconsin:Madison," +
		"WY:Wyoming:Cheyenne"
)

func defineGenerator(m *lang.Members) {
	picker := func(name, what, list string, column int) {
		var choices []string
		for entry := range strings.SplitSeq(list, ",") {
			choices = append(choices, strings.Split(entry, ":")[column])
		}
		m.Static("String "+name+"()", lang.Fn0(func() string { return choices[rand.IntN(len(choices))] })).
			With(lang.Volatile).Describe("Returns " + what + ", at random.")
	}
	picker("getFirstName", "the first name of a US president", firstNames, 0)
	picker("getLastName", "the last name of a US president", lastNames, 0)
	picker("getUsStreet", "a common US street name", streets, 0)
	picker("getUsStateId", "the code of a US state", states, 0)
	picker("getUsState", "the name of a US state", states, 1)
	picker("getUsCity", "the capital of a US state", states, 2)
}
