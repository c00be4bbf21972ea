S We discussed about the film after school .
A 2 3|||U:PREP||||||REQUIRED|||-NONE-|||0

S He asked for informations about the hotel .
A 3 4|||R:NOUN:INFL|||information|||REQUIRED|||-NONE-|||0

S The time depends of the bus .
A 3 4|||R:PREP|||on|||REQUIRED|||-NONE-|||0

S She go to the station at noon .
A 1 2|||R:VERB:SVA|||goes|||REQUIRED|||-NONE-|||0

S This hotel is more better .
A 3 4|||U:ADJ||||||REQUIRED|||-NONE-|||0

S My sister is teacher .
A 3 3|||M:DET|||a|||REQUIRED|||-NONE-|||0

S They was at the market .
A 1 2|||R:VERB:SVA|||were|||REQUIRED|||-NONE-|||0

S However the train was late .
A 1 1|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0

S I have two book in my bag .
A 3 4|||R:NOUN:NUM|||books|||REQUIRED|||-NONE-|||0

S He like the city .
A 1 2|||R:SPELL|||likes|||REQUIRED|||-NONE-|||0

S We walk to the park on Sunday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The price of the trip was low .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

