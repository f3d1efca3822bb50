"""The topics of everyday life, each as English words. A model wrote the lists.

A message and a claim that have words of one topic may belong together. The words after the colon
are those of the facts that matter most to it: an allergy, to any message about food.
"""

TOPICS = """
    eat food meal dinner lunch breakfast brunch supper snack recipe cook bake restaurant takeaway
    takeout menu dish dessert cake groceries hungry ingredient picnic barbecue bbq buffet caterer
    leftovers starter pizza pasta lasagna lasagne risotto paella curry soup stew salad sandwich
    sushi ramen noodles rice taco burrito kebab steak burger sausage sauce pesto hummus tahini
    cookie biscuit brownie muffin pastry croissant pancake granola cereal chocolate candy sweets
    cheese milk yogurt yoghurt butter cream bread bagel pie fry roast grill chicken beef pork ham
    bacon lamb fish salmon tuna prawn shrimp lobster crab oyster mussels clam scallop seafood
    shellfish nut peanut walnut almond cashew hazelnut pecan pistachio sesame soy tofu egg omelette
    wheat flour mushroom fruit strawberry kiwi vegetable satay baklava marzipan praline nutella thai
    tapas smoothie
    : allergy allergic vegetarian vegan pescatarian gluten coeliac celiac lactose dairy halal kosher
    intolerant diabetes diabetic diet dietary keto eat food meat spicy coriander cilantro;

    cook bake roast recipe lasagna lasagne casserole : oven stove hob fryer microwave kitchen;

    table reservation dine takeout thai sushi pizza brunch
    : restaurant cafe bistro cuisine takeaway;

    cappuccino mocha americano chai brew : coffee tea drink caffeine decaf latte espresso;

    pub bar champagne prosecco whisky gin vodka brewery booze
    : alcohol sober teetotal drink wine beer cocktail pregnant;

    medicine pill tablet painkiller antibiotic ibuprofen advil aspirin paracetamol tylenol
    amoxicillin antihistamine prescribe prescription pharmacy supplement vitamin vaccine surgery
    sick ill unwell fever flu headache pain ache hurt sore dizzy nausea cough sneeze wheeze breath
    itchy rash symptom medical hospital clinic refill sugar glucose cholesterol pressure thyroid
    : allergy allergic medication mg mcg dose penicillin asthma diabetes migraine pregnant diagnosed
    warfarin statin inhaler insulin blood gp doctor health condition arthritis epilepsy eczema;

    stress anxious panic depressed overwhelmed mood burnout
    : therapy therapist counsellor anxiety depression adhd meditate;

    tooth teeth toothache filling gum molar cavity braces crown floss
    : dentist dental orthodontist hygienist;

    eye vision eyesight : optician optometrist glasses lenses;

    hair trim fringe beard : hairdresser barber salon stylist;

    workout jog hike 5k 10k race squat deadlift lift weights cardio stretch sport pilates swim
    cycle climb tennis squash ski pace
    : injury injured knee ankle shoulder hip physio asthma gym run marathon exercise fitness yoga
    training trainer coach;

    match game league score playoffs : team supports fan club football soccer basketball hockey;

    fly plane layover luggage : seat aisle flight airline airport passport flyer miles;

    pack abroad visa itinerary getaway sightseeing airbnb accommodation booking
    : trip travel holiday vacation hotel passport flight visit stay;

    boat ferry cruise sail ride rollercoaster tower cave
    : seasick sickness afraid fear phobia scared heights;

    weather forecast umbrella nearby near around neighborhood neighbourhood city town postcode
    zip taxi : live address based moved rents apartment flat home;

    route directions station airport transit subway metro tube tram uber traffic
    : commute office train bus cycle bike drive driving licence license;

    gift present surprise christmas anniversary birthday valentine
    : love like enjoy collect hobby fan favourite wants wishlist;

    audiobook paperback kindle library literature chapter manuscript plot
    : read novel author fiction book genre;

    netflix cinema episode stream : film movie series tv horror comedy documentary genre watch;

    song playlist concert gig spotify : music band jazz album singer listen podcast;

    instrument rehearsal practise practice chord scales
    : piano guitar violin cello drums flute saxophone bass ukulele choir quartet band orchestra;

    language vocabulary vocab grammar phrase flashcards
    : learn speak fluent spanish french german italian portuguese japanese mandarin korean;

    revise revision homework assignment essay semester tutor
    : study exam course degree thesis dissertation university certification;

    weekend bored pastime : hobby enjoy club volunteer;

    yarn wool needles fabric clay glaze canvas brush lens craft
    : knit crochet sew pottery paint draw woodwork photography camera;

    kibble litter leash walkies kennel groomer fleas sitter lily
    : pet vet dog cat puppy kitten rabbit parrot hamster beagle labrador retriever terrier spaniel
    collie poodle greyhound dachshund;

    tyre tire brake engine fuel petrol parking windscreen windshield dashboard wiper roadtrip
    : car vehicle drive garage mechanic mot licence license;

    puncture chain saddle helmet : bike bicycle cycle;

    radiator heater leak drip tap faucet toilet drain pipe sink shower socket fuse wiring roof damp
    mould mold repair
    : boiler heating furnace thermostat plumber electrician handyman landlord landlady super
    superintendent;

    deposit notice evict move : landlord landlady rent lease tenancy mortgage;

    afford spend money cash expensive splurge justify finances repay credit retire stocks
    : budget saving salary income debt owes loan mortgage rent invest pension;

    transfer overdraft iban card : bank account;

    invoice quote deduct vat irs hmrc receipts : tax accountant cpa freelance rate;

    claim premium deductible : insurance insurer policy;

    install laptop computer terminal shell upgrade shortcut app software
    : linux ubuntu fedora debian arch macos mac macbook windows thinkpad vim neovim emacs editor;

    carrier sim roaming charger : phone mobile iphone android pixel galaxy;

    internet wifi modem : broadband router fibre fiber isp;

    script function snippet repo commit deploy release
    : python typescript javascript rust java git staging production;

    family relatives household
    : wife husband partner daughter son mother father sister brother mum mom dad;

    pickup playdate babysit childcare bedtime toy
    : school teacher nursery daycare nanny babysitter daughter son;

    cv resume linkedin bio signature profession career living interview promotion raise introduce
    : work job role title employer company engineer manager team;

    schedule calendar availability agenda reschedule
    : meeting standup hours shift timezone appointment;

    boots trainers sneakers shirt jacket jeans trousers dress clothes coat outfit suit sweater
    : size wear shoes;

    flowers seeds sow prune lawn weeds compost tomatoes : garden allotment balcony plant pollen;

    alarm tired nap bedtime : sleep bed wake insomnia;

    pray fasting worship : church mosque synagogue temple muslim jewish christian hindu ramadan;

    speech toast bridesmaid groom bride : wedding married engaged;

    old age : born birthday aged"""
