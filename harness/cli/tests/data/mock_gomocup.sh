#!/bin/sh
# A Gomocup engine that plays the first free cell, column by column. Usage: mock_gomocup.sh [HABIT]
habit=$1

move() {
    x=0 y=0
    while case " $taken " in *" $x,$y "*) true ;; *) false ;; esac do
        y=$((y + 1))
        if [ $y -eq "$rows" ]; then x=$((x + 1)) y=0; fi
    done
    taken="$taken $x,$y"
    printf 'DEBUG 1,1\r\nMESSAGE Depth 2-3 | Eval -M4 | Node 12K\r\n'
    case $habit in
    suggest) echo "SUGGEST $x,$y" ;;
    stray) echo "99,0" ;;
    refuse) echo "ERROR out of memory" ;;
    deaf) echo "$x,$y" && read -r _ ;;
    *) printf '%s, %s\r\n' $x $y ;;
    esac
}

while read -r word rest; do
    case $word in
    START | RECTSTART)
        rows=${rest#*,} taken=
        if [ "$rows" -lt 5 ]; then echo "ERROR too small"; else echo OK; fi
        ;;
    TURN) taken="$taken $rest" && move ;;
    BEGIN | DONE) move ;;
    ABOUT) if [ "$habit" = deaf ]; then echo 'name="Rapfi"'; else echo UNKNOWN; fi ;;
    PLAY) echo "$rest" ;;
    *,*,*) taken="$taken ${word%,*}" ;;
    END) : >ended && exit 0 ;;
    esac
done
