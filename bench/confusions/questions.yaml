# Questions for the tools of the public catalogues, model-written and model-labelled.
# Each key is CATALOGUE/PART: the tools under it are offered together.
git/all:
  git_status:
    [
      Which files have I touched in /src/app?,
      Is my checkout at /src/app clean?,
      Are there any untracked files?,
      Where do things stand in my repo?,
    ]
  git_diff_unstaged:
    [
      What did I edit that I haven't added yet?,
      Show my local edits line by line.,
      What's changed on disk but isn't in the index?,
      Let me see the unstaged modifications.,
    ]
  git_diff_staged:
    [
      What exactly will go into my next commit?,
      Show the lines I already added to the index.,
      Review what's staged.,
      What am I about to commit?,
    ]
  git_diff:
    [
      How does my branch differ from main?,
      Compare against release-2.,
      What changed since a1b2c3?,
      Diff this with develop.,
    ]
  git_commit:
    [
      Commit this as "fix login".,
      Save the staged work with the message "wip".,
      Check in my changes.,
      Record what I staged as "bump deps".,
    ]
  git_add:
    [
      Stage README.md.,
      Include app.py in the next commit.,
      Start tracking config.yml.,
      Put all the test files in the index.,
    ]
  git_reset:
    [
      Unstage everything.,
      I added the wrong files. Undo that.,
      Empty the index but keep my edits.,
      Take it all back out of staging.,
    ]
  git_log:
    [
      Show the last five commits.,
      What's the recent history?,
      Who committed lately?,
      List what was merged this week.,
    ]
  git_create_branch:
    [
      Make a branch called hotfix.,
      Branch off main as feature/login.,
      I need a new branch for the redesign.,
      Start a release-3 branch from develop.,
    ]
  git_checkout:
    [
      Go to the develop branch.,
      Switch me back to main.,
      I want to work on feature/login now.,
      Move over to hotfix.,
    ]
  git_show:
    [
      What did commit a1b2c3 change?,
      Open the latest commit.,
      Let me see what's in HEAD~2.,
      Display revision 9f8e7d.,
    ]
  git_init:
    [
      Put /src/new under version control.,
      Start a fresh repo in /tmp/x.,
      Set up git here.,
      Create a repository in my notes folder.,
    ]
  git_branch:
    [
      Which branches exist?,
      Show remote branches.,
      What branches do I have locally?,
      Which branches contain a1b2c3?,
    ]
wikipedia/all:
  search_wikipedia:
    [
      Find pages about Roman roads.,
      Is there an entry on quantum dots?,
      Look up articles that mention coral bleaching.,
      Which pages cover jazz in Japan?,
    ]
  get_article:
    [
      Give me the whole page on Mars.,
      I want to read everything on Ada Lovelace.,
      Fetch the complete text of Photosynthesis.,
      Open the article Berlin Wall.,
    ]
  get_summary:
    [
      What is Stoicism in brief?,
      Give me the gist of the Mars page.,
      Short overview of Ada Lovelace.,
      Sum up the Berlin Wall article.,
    ]
  summarize_article_for_query:
    [
      What does the Mars page say about water?,
      Sum up Einstein with respect to his pacifism.,
      "From the Coffee article, is it bad for sleep?",
      Condense the Rome page for my question on taxes.,
    ]
  summarize_article_section:
    [
      Sum up the History part of Paris.,
      Shorten the Early life section of Einstein.,
      What's under Climate in the Mars page?,
      Give the gist of the Legacy heading of Napoleon.,
    ]
  extract_key_facts:
    [
      Five facts about Saturn.,
      Bullet the main points on Cleopatra.,
      Give me trivia from the Octopus page.,
      What are the essential figures in the Everest article?,
    ]
  get_related_topics:
    [
      What else should I read after Stoicism?,
      Which subjects are close to Machine learning?,
      Suggest pages similar to Jazz.,
      What's connected with Plate tectonics?,
    ]
  get_sections:
    [
      Show the table of contents of Paris.,
      Which headings does the Mars page have?,
      How is the Napoleon article organised?,
      Outline the Coffee page.,
    ]
  get_links:
    [
      Which pages does Mars link to?,
      List the hyperlinks in Jazz.,
      What does the Paris page point to?,
      Show outgoing wiki links of Coffee.,
    ]
yahoo-finance/all:
  get_current_stock_price:
    [What's AAPL trading at?, How much is a Tesla share?, Quote MSFT., Where is NVDA right now?]
  get_stock_price_by_date:
    [
      What did AAPL close at on 2024-03-01?,
      TSLA on the 5th of May 2023?,
      How much was MSFT last Christmas Eve?,
      Price of NVDA on 2022-01-03.,
    ]
  get_stock_price_date_range:
    [
      AAPL from 2024-01-01 to 2024-02-01.,
      Show TSLA between March 3 and March 20.,
      MSFT closes for 1 to 15 June 2023.,
      How did NVDA move from May 1 until July 4?,
    ]
  get_historical_stock_prices:
    [
      AAPL weekly over the last year.,
      How has TSLA done in the past 6 months?,
      Monthly MSFT chart data for 5 years.,
      Give me NVDA's price history.,
    ]
  get_dividends:
    [
      What does KO pay its shareholders?,
      Show AAPL's payouts.,
      Has MSFT raised its dividend?,
      When did JNJ last distribute cash?,
    ]
  get_income_statement:
    [
      What was Apple's revenue and net profit?,
      Show TSLA's P&L.,
      MSFT's quarterly earnings and expenses.,
      How big is NVDA's operating margin?,
    ]
  get_cashflow:
    [
      How much free cash does AAPL generate?,
      Show TSLA's capital expenditure.,
      MSFT's cash from operations by quarter.,
      Is RIVN burning money?,
    ]
  get_earning_dates:
    [
      When does AAPL report next?,
      Date of Tesla's next results call?,
      When were MSFT's last four reports?,
      NVDA's earnings calendar.,
    ]
  get_news:
    [
      Any headlines on AAPL?,
      What's happening with Tesla today?,
      Why is NVDA in the press?,
      Latest stories on MSFT.,
    ]
  get_recommendations:
    [
      Is AAPL a buy according to Wall Street?,
      What do analysts think of TSLA?,
      Any upgrades on MSFT?,
      Consensus rating for NVDA.,
    ]
tau-airline/all:
  book_reservation:
    [
      Get me a seat on HAT001 on May 20. I'm mia_3.,
      I'll take that flight. Charge my card.,
      Buy two economy tickets on HAT136.,
      Please book JFK to SEA for me.,
    ]
  calculate:
    [What's 152 times 3 plus 50?, Add 305 and 412., How much is 15% of 840?, Split 1290 by four.]
  cancel_reservation:
    [
      I'm not flying any more. Drop ZFA04Y.,
      Cancel booking 8JX2WO.,
      Scrap my trip K1NW8N.,
      Call off reservation Q69X3R.,
    ]
  get_reservation_details:
    [
      What's on booking ZFA04Y?,
      Which flights are in 8JX2WO?,
      How many bags do I have on K1NW8N?,
      Pull up Q69X3R.,
    ]
  get_user_details:
    [
      I'm mia_3. Which bookings do I have?,
      What's the membership level of omar_7?,
      Which cards are saved for sofia_2?,
      Open the profile of raj_9.,
    ]
  list_all_airports:
    [
      Where do you fly?,
      Which cities do you serve?,
      What's the code for Denver's airport?,
      Show every destination.,
    ]
  search_direct_flight:
    [
      Any nonstop from JFK to SEA on May 20?,
      I want to fly ORD to LAX tomorrow without changing.,
      Direct options BOS to MIA on June 2?,
      Find a flight with no layover from DEN to SFO.,
    ]
  search_onestop_flight:
    [
      JFK to SEA on May 20 with one connection?,
      A layover is fine. ORD to LAX tomorrow.,
      Find connecting flights BOS to MIA.,
      One-stop options from DEN to SFO?,
    ]
  send_certificate:
    [
      Give mia_3 a $100 voucher.,
      Compensate omar_7 with 50 dollars for the delay.,
      Issue travel credit to sofia_2.,
      Send raj_9 a 200 certificate.,
    ]
  transfer_to_human_agents:
    [
      Let me talk to a person.,
      I want your supervisor.,
      This isn't helping. Get me someone real.,
      Put me through to support staff.,
    ]
  update_reservation_baggages:
    [
      Add two suitcases to ZFA04Y.,
      I need one more checked bag on 8JX2WO.,
      Make it three pieces of luggage for K1NW8N.,
      Change my bags on Q69X3R.,
    ]
  update_reservation_flights:
    [
      Move ZFA04Y to HAT170 on the 22nd.,
      Upgrade 8JX2WO to business.,
      I need to leave a day later on K1NW8N.,
      Swap my return leg in Q69X3R.,
    ]
  update_reservation_passengers:
    [
      Fix the name on ZFA04Y to Mia Lee.,
      My wife will travel in my place on 8JX2WO.,
      Correct the birth date in K1NW8N.,
      Change who is flying on Q69X3R.,
    ]
taskmanager/all:
  request_planning:
    [
      Plan the steps for building a blog.,
      New job - migrate the database. Break it down.,
      Set up a to-do list for the launch.,
      I want a landing page. Make a plan.,
    ]
  get_next_task:
    [
      What should I do now on req-1?,
      What's up next for req-2?,
      Give me the following step of req-3.,
      Carry on with req-1.,
    ]
  mark_task_done:
    [I finished task-2 of req-1., task-5 is complete., Tick off task-1., Done with task-3 in req-2.]
  approve_task_completion:
    [
      I checked task-2 and it's good.,
      Sign off task-5 of req-1.,
      The work on task-1 is accepted.,
      Approve task-3.,
    ]
  approve_request_completion:
    [
      Everything in req-1 is fine. Close it.,
      Sign off the whole of req-2.,
      Finalize req-3.,
      All approved so wrap up req-1.,
    ]
  open_task_details:
    [What is task-2 about?, Show me task-5., Tell me more on task-1., Inspect task-3.]
  list_requests:
    [
      What projects are open?,
      Show everything I've asked for.,
      Overview of all my work.,
      Which requests exist?,
    ]
  add_tasks_to_request:
    [
      Also put "write tests" in req-1.,
      req-2 needs a deploy step too.,
      Append two more items to req-3.,
      Extend req-1 with a review.,
    ]
  update_task:
    [
      Rename task-2 to "Draft copy".,
      Reword the description of task-5.,
      task-1 should say "use Postgres".,
      Edit task-3 of req-2.,
    ]
  delete_task: [We don't need task-2., Drop task-5 from req-1., Get rid of task-1., Remove task-3.]
npm-sentinel/facts:
  npmVersions:
    [
      Which releases of react exist?,
      List every published lodash.,
      Was there ever an express 3.9?,
      Show all tags of vue.,
    ]
  npmLatest:
    [
      What's the newest react?,
      Current version of zod?,
      Is vite 5 still the most recent?,
      What came in the last axios release?,
    ]
  npmDeps:
    [
      What does express pull in?,
      Which packages does next rely on?,
      Show vite's devDependencies.,
      What gets installed with jest?,
    ]
  npmTypes:
    [
      Does lodash ship typings?,
      Can I use express with TypeScript?,
      Is there an @types for ws?,
      Has chalk got d.ts files?,
    ]
  npmSize:
    [
      How heavy is moment?,
      How many kB does lodash add to my bundle?,
      Gzipped weight of react-dom?,
      Is three.js big?,
    ]
  npmVulnerabilities:
    [
      Is lodash 4.17.10 safe?,
      Any CVEs in axios?,
      Security problems in minimist?,
      Audit jsonwebtoken.,
    ]
  npmPackageReadme:
    [
      Show the docs of zod.,
      How do I use commander?,
      Open chalk's readme.,
      Get the usage instructions for dayjs.,
    ]
  npmSearch:
    [
      Find a package for parsing CSV.,
      Any libraries for QR codes?,
      Look for markdown editors.,
      What's on npm for rate limiting?,
    ]
  npmDeprecated:
    [
      Is request still supported?,
      Has tslint been retired?,
      Was node-sass deprecated?,
      Is har-validator marked obsolete?,
    ]
  npmChangelogAnalysis:
    [
      What changed across react's releases?,
      Were there breaking changes in axios over time?,
      Go through vite's release notes.,
      Summarise the history of zod.,
    ]
npm-sentinel/judgement:
  npmTrends:
    [
      How many downloads does react get?,
      Is svelte growing?,
      Weekly installs of zod?,
      Is moment losing users?,
    ]
  npmCompare:
    [
      axios or got?,
      Put react and vue side by side.,
      Which is better of jest and vitest?,
      dayjs versus luxon.,
    ]
  npmMaintainers:
    [Who publishes lodash?, Who is behind zod?, List the owners of express., Who can release chalk?]
  npmScore:
    [
      Overall rating of express?,
      Give zod a grade.,
      What's the combined score of axios?,
      How does vue rate overall?,
    ]
  npmLicenseCompatibility:
    [
      Can I ship ffmpeg-static with react legally?,
      Do the licences of sharp and vue clash?,
      Is GPL a problem with these packages?,
      May I combine mysql2 and express commercially?,
    ]
  npmRepoStats:
    [
      How many stars has vite?,
      Forks and open issues of react?,
      GitHub numbers for zod.,
      How many watchers does express have?,
    ]
  npmAlternatives:
    [
      What can replace moment?,
      Something like lodash but smaller?,
      Other options than request?,
      Substitutes for chalk.,
    ]
  npmQuality:
    [
      Is express well written?,
      How good is the code of zod?,
      Rate the quality of axios.,
      Is left-pad well tested?,
    ]
  npmMaintenance:
    [
      Is moment actively looked after?,
      How often is express updated?,
      Does anyone still work on gulp?,
      How well maintained is axios?,
    ]
playwright/page:
  playwright_navigate:
    [
      Open example.com.,
      Go to the login page at /login.,
      Visit github.com.,
      Load https://news.site in the browser.,
    ]
  playwright_screenshot:
    [
      Take a picture of the page.,
      Capture how the header looks.,
      Snap the screen.,
      Save an image of this view.,
    ]
  playwright_click:
    [Press the Submit button., Hit the login link., Tick the terms box., Click .menu.]
  playwright_iframe_click:
    [
      Press Pay inside the embedded frame.,
      Hit play in the video iframe.,
      Click OK in the frame "consent".,
      Tick the box within the captcha frame.,
    ]
  playwright_iframe_fill:
    [
      Type my card number in the Stripe frame.,
      Enter the email in the embedded form's iframe.,
      Put 123 in the CVC field of the frame.,
      Write hello in the iframe's editor.,
    ]
  playwright_fill:
    [
      Type bob in the username box.,
      Enter my email.,
      Put shoes in the search field.,
      Set the password input to abc.,
    ]
  playwright_select:
    [
      Choose Canada in the country dropdown.,
      Pick size M from the list.,
      Set the sort menu to Price.,
      Select the second option.,
    ]
  playwright_hover:
    [
      Move the mouse over the avatar.,
      Point at the menu so that it opens.,
      Show the tooltip of the info icon.,
      Rest the cursor on the chart.,
    ]
  playwright_upload_file:
    [
      Attach cv.pdf to the form.,
      Send photo.png through the file picker.,
      Choose data.csv as the file.,
      Upload my logo.,
    ]
  playwright_drag:
    [
      Move the card to the Done column.,
      Drop the file icon on the bin.,
      Pull the slider to the end marker.,
      Drag A onto B.,
    ]
  playwright_press_key: [Hit Enter., Press Escape., Tab to the next field., Arrow down once.]
  playwright_click_and_switch_tab:
    [
      Follow the link that opens a new tab.,
      Open Terms in its new window and go there.,
      Click Docs and continue in the new tab.,
      Press the external link and switch over.,
    ]
  playwright_save_as_pdf:
    [
      Print this page to a file.,
      Export the invoice as PDF.,
      Keep an A4 copy of the page.,
      Download this view as a document.,
    ]
playwright/network:
  playwright_get:
    [
      Fetch /api/users.,
      Call the health endpoint.,
      Read the JSON at api.site/items/3.,
      Send a GET to /status.,
    ]
  playwright_post:
    [
      Create a user through /api/users.,
      Submit this JSON to /orders.,
      Send a new comment to the API.,
      POST to /login.,
    ]
  playwright_put:
    [
      Replace /api/users/3 with this body.,
      Overwrite the config resource.,
      PUT this to /items/9.,
      Store the whole record at /docs/1.,
    ]
  playwright_patch:
    [
      Change only the email of /api/users/3.,
      Partly update order 7 through the API.,
      PATCH /items/9.,
      Set one field on /docs/1.,
    ]
  playwright_delete:
    [
      Remove /api/users/3.,
      Erase order 7 through the API.,
      DELETE /items/9.,
      Drop the resource /docs/1.,
    ]
  playwright_expect_response:
    [
      Start listening for the /login reply.,
      Watch for a call to /api/cart before I click.,
      Begin waiting on the search request.,
      Be ready to catch the response of /pay.,
    ]
  playwright_assert_response:
    [
      Check that the awaited login reply says ok.,
      Verify response r1 contains success.,
      Did the reply we waited for hold the token?,
      Validate the captured cart response.,
    ]
  playwright_evaluate:
    [
      Run document.title.,
      Execute window.scrollTo(0 500).,
      Read localStorage with a script.,
      Count the links with JavaScript.,
    ]
  playwright_console_logs:
    [
      Any JavaScript errors?,
      Show what the page logged.,
      List browser warnings.,
      What's in the console?,
    ]
  playwright_get_visible_text:
    [
      What does the page say?,
      Read me the content.,
      Copy the words on screen.,
      Extract the article's text.,
    ]
  playwright_get_visible_html:
    [Show the page source., Give me the markup., Dump the DOM., What tags make up the form?]
playwright/session:
  start_codegen_session:
    [
      Record my actions as a test.,
      Begin capturing steps.,
      Start the recorder.,
      I want to generate a test from what I do next.,
    ]
  end_codegen_session:
    [
      Stop recording and write the test.,
      Finish s1 and save the file.,
      I'm done. Produce the script.,
      Wrap up the recording.,
    ]
  get_codegen_session:
    [
      What has s1 recorded so far?,
      Status of the recording?,
      Show session s1.,
      How many steps are captured?,
    ]
  clear_codegen_session:
    [
      Throw away the recording.,
      Abort s1 with no test.,
      Discard the captured steps.,
      Cancel the recorder.,
    ]
  playwright_close:
    [Quit the browser., Shut it all down., We're done with Chrome., Close the window.]
  playwright_custom_user_agent:
    [
      Pretend to be an iPhone.,
      Identify as Googlebot.,
      Change the UA string.,
      Make sites think I'm Firefox.,
    ]
  playwright_go_back:
    [Return to the previous page., Back., Undo that navigation., Take me where I was before.]
  playwright_go_forward:
    [
      Forward again.,
      Redo that navigation.,
      Go to the next page in history.,
      I went back too far. Go ahead one.,
    ]
opgg/other-games:
  lol-champion-skin-sale:
    [
      Which skins are discounted?,
      Any cosmetics deals in League?,
      Is an Ahri skin cheap this week?,
      What's on sale?,
    ]
  esports-lol-schedules:
    [
      When does T1 play next?,
      Upcoming pro League games?,
      What's on in the LCK this weekend?,
      Next Worlds match time?,
    ]
  esports-lol-team-standings:
    [Who leads the LCK?, Show the LEC table., Where does G2 rank?, LPL standings.]
  tft-meta-trend-deck-list:
    [
      Best TFT comps now?,
      What should I play in Teamfight Tactics?,
      Top decks this patch.,
      Which TFT boards are strong?,
    ]
  tft-meta-item-combinations:
    [
      What do sword and bow make in TFT?,
      How do I craft Infinity Edge in TFT?,
      TFT item recipes.,
      Which components build Warmog's?,
    ]
  tft-play-style-comment:
    [
      What's my TFT style like?,
      Comment on how I play TFT.,
      Describe my Teamfight Tactics habits.,
      Am I an aggressive TFT player?,
    ]
  valorant-meta-maps:
    [
      Which maps are in Valorant?,
      Tell me about Ascent.,
      List Valorant's arenas.,
      Basic info on Bind.,
    ]
  valorant-meta-characters:
    [What are Jett's abilities?, List the Valorant agents., What role is Sage?, Who is Omen?]
  valorant-leaderboard:
    [
      Top Valorant players in Europe?,
      Who is number one in NA Valorant?,
      Radiant ranking for Korea.,
      Best ranked players in AP.,
    ]
  valorant-agents-composition-with-map:
    [
      Best team for Ascent?,
      Which five agents go together on Bind?,
      Good lineup for Haven?,
      What comp wins on Split?,
    ]
  valorant-characters-statistics:
    [
      Jett's win rate?,
      Most picked agent?,
      How does Sage perform on Bind?,
      Which agent has the best KDA?,
    ]
  valorant-player-match-history:
    [
      Recent games of TenZ tag NA1.,
      How did I do in my last Valorant matches?,
      Show Boaster's results.,
      Did Aspas win yesterday?,
    ]
biomcp/getters:
  article_getter:
    [
      Get the abstract of PMID 34567890.,
      Open paper 10.1101/2024.01.20.,
      Full text of PubMed 2233.,
      What does article 998877 say?,
    ]
  trial_getter:
    [
      Everything about NCT04280705.,
      Give me the complete record of NCT0123.,
      All there is on study NCT0456.,
      Full overview of NCT0789.,
    ]
  trial_protocol_getter:
    [
      Who is eligible for NCT04280705?,
      How is NCT0123 designed?,
      Which phase and sponsor has NCT0456?,
      Inclusion criteria of NCT0789.,
    ]
  trial_references_getter:
    [
      Which papers came out of NCT04280705?,
      Citations for NCT0123.,
      Was NCT0456 published?,
      Literature linked to NCT0789.,
    ]
  trial_outcomes_getter:
    [
      Did the drug work in NCT04280705?,
      Primary endpoints of NCT0123.,
      Adverse events in NCT0456.,
      Results of NCT0789.,
    ]
  trial_locations_getter:
    [
      Where can I join NCT04280705?,
      Whom do I call about NCT0123?,
      Has NCT0456 a site in Boston?,
      Hospitals running NCT0789.,
    ]
  variant_getter:
    [
      Tell me about rs113488022.,
      Is rs121913529 pathogenic?,
      Population frequency of rs334.,
      Annotations of chr7:g.140453136A>T.,
    ]
  article_searcher:
    [
      Find papers on BRAF in melanoma.,
      Recent research about long covid.,
      Any preprints on CRISPR delivery?,
      What's been published on TP53?,
    ]
antv-chart/plots:
  generate_area_chart:
    [
      Show traffic over time with the space below filled.,
      Stacked shaded trend of revenue.,
      Area plot of rainfall.,
      Cumulative volume as a filled curve.,
    ]
  generate_bar_chart:
    [
      Horizontal bars of sales by country.,
      Rank these products sideways.,
      Bar graph of votes.,
      Compare long-named teams in rows.,
    ]
  generate_boxplot_chart:
    [
      Show median and quartiles by class.,
      Box and whiskers for salaries.,
      Plot spread and outliers by group.,
      Five-number summary picture.,
    ]
  generate_column_chart:
    [
      Vertical bars of sales by quarter.,
      Upright comparison of five stores.,
      Columns for units sold.,
      Grouped vertical graph by region.,
    ]
  generate_histogram_chart:
    [
      Bin these ages and plot counts.,
      How often does each score range occur?,
      Frequency distribution of heights.,
      Bucket response times.,
    ]
  generate_line_chart:
    [
      Plot temperature by day.,
      Show the trend of users over the year.,
      Graph the stock over time.,
      Connect monthly values with a curve.,
    ]
  generate_pie_chart:
    [
      Show each browser's share.,
      Donut of the budget.,
      Slices for market split.,
      What part of the whole is each cost?,
    ]
  generate_scatter_chart:
    [
      Plot height against weight.,
      Is price correlated with size? Draw it.,
      Dots for x and y.,
      Show the relation of two variables.,
    ]
antv-chart/diagrams:
  generate_fishbone_diagram:
    [
      Draw the root causes of churn.,
      Ishikawa for late deliveries.,
      Cause and effect picture of the outage.,
      Lay out why quality fell.,
    ]
  generate_flow_diagram:
    [
      Draw the steps of our approval process.,
      Flowchart for login.,
      Picture the decisions in a refund.,
      Diagram the deploy procedure.,
    ]
  generate_funnel_chart:
    [
      Show drop-off from visit to purchase.,
      Conversion by stage.,
      Draw the sales pipeline narrowing.,
      How many remain at each signup step?,
    ]
  generate_mind_map:
    [
      Brainstorm branches around marketing.,
      Organise my ideas on the thesis.,
      Radiate subtopics from AI.,
      Map my thoughts on the trip.,
    ]
  generate_network_graph:
    [
      Draw who knows whom.,
      Show links among services.,
      Nodes and edges of friendships.,
      Picture character relationships.,
    ]
  generate_organization_chart:
    [
      Draw who reports to whom.,
      Company hierarchy picture.,
      Show the CEO and her teams.,
      Our department's structure.,
    ]
  generate_sankey_chart:
    [
      Show how money flows from income to costs.,
      Energy from sources to uses as bands.,
      Traffic moving between pages by volume.,
      Draw weighted flows.,
    ]
  generate_treemap_chart:
    [
      Disk usage as nested rectangles.,
      Tiles sized by market cap in sectors.,
      Show hierarchical sales as boxes.,
      Budget by nested category.,
    ]
  generate_venn_chart:
    [
      Show the overlap of two audiences.,
      Circles for what A and B share.,
      Intersection of three skills.,
      Draw common and unique features.,
    ]
github/issues:
  create_issue:
    [
      File a bug about the crash in acme/app.,
      Open a ticket for dark mode.,
      Report that the docs are broken.,
      Log a feature request.,
    ]
  add_issue_comment:
    [
      Reply on issue 12 that it's fixed.,
      Post thanks under ticket 7.,
      Tell the reporter of 33 we need logs.,
      Leave a note on 5.,
    ]
  add_issue_reaction:
    [Thumbs up issue 12., Put a heart on ticket 7., React with a rocket to 33., Plus-one number 5.]
  add_issue_comment_reaction:
    [
      Thumbs up comment 9981.,
      Heart that reply with id 552.,
      Laugh at comment 71.,
      React to Bob's comment 13.,
    ]
  add_sub_issue:
    [Make 14 a child of 12., Nest ticket 8 under epic 7., Attach 34 to parent 33., Put 6 beneath 5.]
  remove_sub_issue:
    [
      Detach 14 from 12.,
      Ticket 8 doesn't belong under 7.,
      Unnest 34 from 33.,
      Take 6 out of epic 5.,
    ]
  reprioritize_sub_issue:
    [
      Move child 14 above 13 in 12.,
      Put 8 first in epic 7.,
      Reorder the children of 33.,
      6 should come after 9 under 5.,
    ]
  update_issue_body:
    [
      Rewrite the text of issue 12.,
      Add repro steps to the description of 7.,
      Replace what ticket 33 says.,
      Fix the typo in the content of 5.,
    ]
  update_issue_title:
    [
      Rename issue 12 to Crash on start.,
      Change the heading of ticket 7.,
      Call 33 Slow search.,
      Retitle 5.,
    ]
  update_issue_milestone:
    [
      Schedule issue 12 for v2.,
      Move ticket 7 to the March release.,
      Target 33 at milestone 4.,
      Put 5 in sprint 9.,
    ]
  list_issue_types:
    [
      Which kinds of ticket can we use?,
      Does acme have an Epic type?,
      Show the categories of issues.,
      What issue types exist?,
    ]
  find_duplicate:
    [Was issue 12 reported before?, Any tickets like 7?, Is 33 a dupe?, Look for repeats of 5.]
github/pulls:
  create_pull_request:
    [
      Propose merging fix into main.,
      Open a PR from my branch.,
      Submit feature/x for review.,
      Raise a merge request.,
    ]
  merge_pull_request: [Land PR 12., Squash 7 into main., Ship pull 33., Merge 5.]
  update_pull_request:
    [
      Change the base of PR 12 to develop.,
      Retarget 7 and change its title and text.,
      Let maintainers edit pull 33.,
      Edit several things on PR 5.,
    ]
  update_pull_request_body:
    [
      Rewrite the description of PR 12.,
      Add a test plan to the text of pull 7.,
      Replace the summary in PR 33.,
      Fix the write-up of PR 5.,
    ]
  update_pull_request_branch:
    [
      Bring PR 12 up to date with main.,
      Pull 7 is behind. Sync it.,
      Merge main into PR 33.,
      Refresh PR 5 from base.,
    ]
  update_pull_request_draft_state:
    [
      PR 12 is ready for review.,
      Turn pull 7 back into a draft.,
      Mark PR 33 as work in progress.,
      Undraft PR 5.,
    ]
  update_pull_request_state:
    [Close PR 12., Reopen pull 7., Abandon PR 33., Shut PR 5 without merging.]
  update_pull_request_title:
    [Rename PR 12., Call pull 7 Fix login., Change the heading of PR 33., Retitle PR 5.]
  request_pull_request_reviewers:
    [
      Ask Ann to look at PR 12.,
      Get the core team to review 7.,
      Add Bob as a reviewer on 33.,
      I need Kim's approval on PR 5.,
    ]
  request_copilot_review:
    [
      Have the AI check PR 12.,
      Get Copilot's feedback on 7.,
      Run an automated review of 33.,
      Let the bot look over PR 5.,
    ]
github/reviews:
  create_pull_request_review:
    [Start a review of PR 12., Approve pull 7., Begin reviewing 33., Request changes on PR 5.]
  submit_pending_pull_request_review:
    [
      Send my draft review on 12.,
      Publish the review I started on 7.,
      Finish my pending review of 33.,
      Post my queued comments on 5.,
    ]
  delete_pending_pull_request_review:
    [
      Discard my draft review on 12.,
      Throw away the review I began on 7.,
      Cancel my unsent review of 33.,
      Drop my queued comments on 5.,
    ]
  add_pull_request_review_comment:
    [
      Note on line 10 of a.ts in my review that it leaks.,
      In my review flag line 4 of b.py.,
      Add an inline remark to my review of 33.,
      Comment on the diff at c.go line 8.,
    ]
  add_reply_to_pull_request_comment:
    [
      Answer review comment 991 with done.,
      Respond to Ann's remark 55 on PR 7.,
      Say fixed under comment 71.,
      Write back to comment 13.,
    ]
  add_pull_request_review_comment_reaction:
    [
      Thumbs up review comment 991.,
      Heart the inline remark 55.,
      Put eyes on diff comment 71.,
      React to review note 13.,
    ]
  resolve_review_thread:
    [
      Mark conversation T1 as settled.,
      That thread is addressed.,
      Close discussion thread T3 on the PR.,
      Resolve T4.,
    ]
  unresolve_review_thread:
    [
      Reopen conversation T1.,
      That thread isn't settled after all.,
      Undo resolving T3.,
      Bring back thread T4.,
    ]
github/repository:
  create_branch:
    [
      Make a hotfix branch in acme/app.,
      Branch off main as login.,
      Start release-3 from develop.,
      I need a new branch.,
    ]
  list_branches:
    [
      Which branches has acme/app?,
      Show all branches.,
      Is there a develop branch?,
      What lines of work exist in the repo?,
    ]
  create_or_update_file:
    [
      Add a LICENSE file.,
      Change README.md to say hello.,
      Save this as config.yml in the repo.,
      Edit index.js.,
    ]
  push_files:
    [
      Commit these three files together.,
      Upload a.js and b.js in one go.,
      Push my changes to several files.,
      Add the whole docs set at once.,
    ]
  delete_file:
    [Remove old.txt from the repo., Get rid of .env., Erase docs/draft.md., Drop the Makefile.]
  get_file_contents:
    [Show me README.md., What's in package.json?, Read src/index.ts., Open the Dockerfile.]
  get_repository_tree:
    [
      Show the layout of acme/app.,
      List all files recursively.,
      How is the project structured?,
      Give me the folder hierarchy.,
    ]
  create_repository:
    [
      Start a new project called notes.,
      Make a private repo.,
      Set up acme/site.,
      I need an empty repository.,
    ]
  fork_repository:
    [
      Make my own copy of vuejs/core.,
      Fork acme/app.,
      Copy that project to my org.,
      I want my version of react to contribute.,
    ]
  delete_repository:
    [
      Destroy acme/old.,
      Remove the whole project acme/tmp.,
      Wipe my test repo.,
      Delete acme/demo for good.,
    ]
  star_repository:
    [Bookmark vuejs/core., Give acme/app a star., Add react to my favourites., Like that project.]
  unstar_repository:
    [
      Take my star off vuejs/core.,
      Remove react from my favourites.,
      Unstar acme/app.,
      I no longer like that project.,
    ]
github/security:
  get_code_scanning_alert:
    [
      Show CodeQL alert 4.,
      Details of static analysis alert 9.,
      What is code scan result 2?,
      Open scanning alert 7 in acme/app.,
    ]
  list_code_scanning_alerts:
    [
      What did CodeQL find?,
      Any static analysis warnings?,
      Show open code scan results.,
      Which insecure code was flagged?,
    ]
  get_dependabot_alert:
    [
      Show Dependabot alert 4.,
      Details of dependency alert 9.,
      What is vulnerable package alert 2?,
      Open Dependabot's number 7.,
    ]
  list_dependabot_alerts:
    [
      Which of our dependencies are vulnerable?,
      Any Dependabot warnings?,
      Show unsafe packages in acme/app.,
      Critical library alerts?,
    ]
  get_secret_scanning_alert:
    [
      Show leaked key alert 4.,
      Details of secret alert 9.,
      Which token is in exposure alert 2?,
      Open credential alert 7.,
    ]
  list_secret_scanning_alerts:
    [
      Have we leaked any keys?,
      Any exposed tokens in acme/app?,
      Show committed credentials.,
      List open secret warnings.,
    ]
  get_global_security_advisory:
    [
      What is GHSA-xxxx-1234?,
      Explain advisory GHSA-ab12.,
      Look up GHSA-9999.,
      Details on GHSA-77aa.,
    ]
  list_repository_security_advisories:
    [
      Which advisories has acme/app published?,
      Draft advisories in this repo?,
      Show the security notices of vuejs/core.,
      Has this project disclosed vulnerabilities?,
    ]
  list_org_repository_security_advisories:
    [
      Advisories across all of acme?,
      Security notices for our whole organisation.,
      What has the acme org disclosed?,
      Draft advisories company-wide.,
    ]
  get_code_quality_finding:
    [
      Show quality finding 4.,
      Details of maintainability issue 9.,
      What is code smell 2?,
      Open quality result 7.,
    ]
github/inbox:
  list_notifications:
    [What needs my attention?, Any new mentions?, Show my inbox., What should I work on?]
  get_notification_details:
    [
      Open notification 55.,
      What is alert 12 in my inbox about?,
      More on notification 9.,
      Read inbox item 3.,
    ]
  dismiss_notification:
    [
      Mark notification 55 as done.,
      Clear inbox item 12.,
      I've read number 9.,
      Get rid of notification 3.,
    ]
  mark_all_notifications_read:
    [Clear my inbox., I've seen them all., Inbox zero please., Mark everything as read.]
  manage_notification_subscription:
    [
      Mute thread 55.,
      Stop pinging me on that conversation 12.,
      Follow notification 9.,
      Unsubscribe from thread 3.,
    ]
  manage_repository_notification_subscription:
    [
      Watch acme/app.,
      Mute the whole vuejs/core repo.,
      Stop all mail from this project.,
      Follow everything in react.,
    ]
  get_me:
    [Who am I logged in as?, Show my profile., What's my username?, How many followers have I?]
  get_teams:
    [Which teams am I on?, What groups is Ann in?, List my squads., Show my team memberships.]
  get_team_members:
    [
      Who is on the core team?,
      List the people in acme/design.,
      Is Bob in platform?,
      Members of the security group.,
    ]
  list_repository_collaborators:
    [
      Who has access to acme/app?,
      Who can push here?,
      Show outside contributors with rights.,
      List the admins of this repo.,
    ]
github/releases:
  get_latest_release:
    [
      What's the newest version of acme/app?,
      Most recent release notes.,
      What did vue ship last?,
      Current release?,
    ]
  get_release_by_tag:
    [
      Release notes of v1.2.0.,
      What shipped in v3?,
      Downloads for release v0.9.,
      Show the v2.1 release.,
    ]
  list_releases:
    [
      All versions published by acme/app.,
      Show the release history.,
      How many releases are there?,
      What has been shipped so far?,
    ]
  get_tag:
    [
      Which commit does v1.2.0 point at?,
      Who tagged v3?,
      Show the annotation of tag v0.9.,
      Details of git tag v2.1.,
    ]
  list_tags:
    [Which tags exist?, Show all git tags., Is there any rc tag?, Enumerate the tags of acme/app.]
  get_commit: [What did a1b2c3 change?, Show commit 9f8e., Files touched by 77aa., Who wrote 12cd?]
  create_gist:
    [
      Share this snippet.,
      Save this code as a paste.,
      Make a secret gist.,
      Publish notes.md as a gist.,
    ]
  get_gist: [Show gist ab12., What's in snippet 99ff?, Read paste 77aa., Open gist 12cd.]
  list_gists: [Show my snippets., What gists has Ann?, My pastes since May., Which gists do I own?]
  update_gist:
    [
      Edit gist ab12.,
      Change the code in snippet 99ff.,
      Fix the typo in paste 77aa.,
      Add a file to gist 12cd.,
    ]
