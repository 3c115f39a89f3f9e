CREATE SEQUENCE "weir"."numbers" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1;--> statement-breakpoint
CREATE SEQUENCE "weir"."run_numbers" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1;--> statement-breakpoint
CREATE TABLE "weir"."alert_channels" (
	"release_id" text NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"type" text NOT NULL,
	"stored_at" timestamp with time zone DEFAULT now() NOT NULL,
	"secrets" json NOT NULL,
	CONSTRAINT "alert_channels_release_id_name_pk" PRIMARY KEY("release_id","name")
);
--> statement-breakpoint
CREATE TABLE "weir"."alert_deliveries" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."alert_deliveries_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"message_id" uuid DEFAULT gen_random_uuid() NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"next_attempt_at" timestamp with time zone,
	"delivered_at" timestamp with time zone,
	"attempts" integer DEFAULT 0 NOT NULL,
	"channel" text COLLATE "C" NOT NULL,
	"event" text NOT NULL,
	"title" text NOT NULL,
	"error" text,
	"alert_ids" bigint[] NOT NULL,
	"message" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."alert_silences" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."alert_silences_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"kind" text COLLATE "C",
	"subject" text COLLATE "C",
	"until" timestamp with time zone,
	"note" text,
	"created_by" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."alert_thresholds" (
	"kind" text COLLATE "C" NOT NULL,
	"subject" text COLLATE "C" NOT NULL,
	"value" bigint,
	"version" integer NOT NULL,
	CONSTRAINT "alert_thresholds_kind_subject_pk" PRIMARY KEY("kind","subject")
);
--> statement-breakpoint
CREATE TABLE "weir"."alert_watch" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"passes" bigint DEFAULT 0 NOT NULL,
	"checked_at" timestamp with time zone,
	"dashboard_url" text
);
--> statement-breakpoint
CREATE TABLE "weir"."alerts" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."alerts_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"kind" text COLLATE "C" NOT NULL,
	"subject" text COLLATE "C" NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"first_seen_at" timestamp with time zone NOT NULL,
	"seen_at" timestamp with time zone NOT NULL,
	"opened_at" timestamp with time zone,
	"announced_at" timestamp with time zone,
	"resolved_at" timestamp with time zone,
	"finding" json NOT NULL,
	"tally" json
);
--> statement-breakpoint
CREATE TABLE "weir"."audit" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."audit_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"actor" text NOT NULL,
	"role" text NOT NULL,
	"action" text NOT NULL,
	"kind" text COLLATE "C" NOT NULL,
	"target" text COLLATE "C",
	"summary" text NOT NULL,
	"before" jsonb,
	"after" jsonb
);
--> statement-breakpoint
CREATE TABLE "weir"."accounts" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"user_id" text NOT NULL,
	"account_id" text NOT NULL,
	"provider_id" text NOT NULL,
	"password" text,
	"access_token" text,
	"refresh_token" text,
	"id_token" text,
	"access_token_expires_at" timestamp with time zone,
	"refresh_token_expires_at" timestamp with time zone,
	"scope" text
);
--> statement-breakpoint
CREATE TABLE "weir"."api_tokens" (
	"name" text PRIMARY KEY NOT NULL,
	"hash" text NOT NULL,
	"role" text NOT NULL,
	"created_by" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"last_used_at" timestamp with time zone,
	CONSTRAINT "api_tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "weir"."secrets" (
	"name" text PRIMARY KEY NOT NULL,
	"value" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."sessions" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"user_id" text NOT NULL,
	"token" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"ip_address" text,
	"user_agent" text,
	CONSTRAINT "sessions_token_unique" UNIQUE("token")
);
--> statement-breakpoint
CREATE TABLE "weir"."sign_in_attempts" (
	"key" text PRIMARY KEY NOT NULL,
	"attempts" integer NOT NULL,
	"resets_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."users" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"name" text NOT NULL,
	"email" text NOT NULL,
	"email_verified" boolean DEFAULT false NOT NULL,
	"image" text,
	"role" text NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "weir"."verifications" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"identifier" text NOT NULL,
	"value" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."group_pages" (
	"number" integer PRIMARY KEY NOT NULL,
	"last_name" text COLLATE "C" NOT NULL,
	"names" text[] NOT NULL,
	"lowered" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."lane_summary" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"taken_at" timestamp with time zone NOT NULL,
	"lanes" integer NOT NULL,
	"groups" integer NOT NULL,
	"patterns" text[] NOT NULL,
	"bundles" jsonb NOT NULL,
	"longest" text[] NOT NULL,
	"longest_waiting" bigint[] NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."batch_changes" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."batch_changes_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"job_ids" bigint[] NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."batch_members" (
	"job_id" bigint PRIMARY KEY NOT NULL,
	"batch_id" bigint NOT NULL,
	"state" text COLLATE "C" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."batches" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."batches_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"created_at" timestamp with time zone NOT NULL,
	"finished_at" timestamp with time zone,
	"cancelled_at" timestamp with time zone,
	"total" integer DEFAULT 0 NOT NULL,
	"completed" integer DEFAULT 0 NOT NULL,
	"failed" integer DEFAULT 0 NOT NULL,
	"cancelled" integer DEFAULT 0 NOT NULL,
	"status" text COLLATE "C" DEFAULT 'running' NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"job_name" text COLLATE "C" NOT NULL,
	"key" uuid,
	"sweep" text COLLATE "C",
	"swept_to" bigint DEFAULT 0 NOT NULL,
	"completion_specs" jsonb NOT NULL,
	"completion_ids" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"context" json,
	CONSTRAINT "batches_key_unique" UNIQUE("key")
);
--> statement-breakpoint
CREATE TABLE "weir"."bulk_actions" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."bulk_actions_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp with time zone,
	"cutoff" bigint NOT NULL,
	"audit_id" bigint,
	"version" integer DEFAULT 0 NOT NULL,
	"total" integer,
	"count" integer DEFAULT 0 NOT NULL,
	"sample" integer,
	"verb" text NOT NULL,
	"status" text DEFAULT 'running' NOT NULL,
	"key" text,
	"actor" text NOT NULL,
	"role" text NOT NULL,
	"operation" text NOT NULL,
	"description" text NOT NULL,
	"error" text,
	"filter" jsonb NOT NULL,
	"place" jsonb
);
--> statement-breakpoint
CREATE TABLE "weir"."cause_buckets" (
	"bucket" timestamp with time zone NOT NULL,
	"step" integer NOT NULL,
	"failures" integer NOT NULL,
	"cause" text COLLATE "C" NOT NULL,
	CONSTRAINT "cause_buckets_cause_step_bucket_pk" PRIMARY KEY("cause","step","bucket")
);
--> statement-breakpoint
CREATE TABLE "weir"."cause_changes" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."cause_changes_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"jobs" integer NOT NULL,
	"cause" text COLLATE "C" NOT NULL,
	"first_at" timestamp with time zone,
	"last_at" timestamp with time zone,
	"queue" text COLLATE "C",
	"name" text COLLATE "C",
	"message" text,
	"release" text
);
--> statement-breakpoint
CREATE TABLE "weir"."causes" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"jobs" bigint NOT NULL,
	"first_seen_at" timestamp with time zone NOT NULL,
	"last_seen_at" timestamp with time zone NOT NULL,
	"queue" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"message" text NOT NULL,
	"first_release" text,
	"last_release" text
);
--> statement-breakpoint
CREATE TABLE "weir"."failures" (
	"job_id" bigint PRIMARY KEY NOT NULL,
	"finished_at" timestamp with time zone NOT NULL,
	"cause" text COLLATE "C" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."arrivals" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."arrivals_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"lane_id" uuid NOT NULL,
	"queue" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"group_name" text COLLATE "C" NOT NULL,
	"priority" integer NOT NULL,
	"concurrency_limit" integer,
	"mode" text COLLATE "C" NOT NULL,
	"waiting" integer NOT NULL,
	"head" bigint NOT NULL,
	"min_cost" integer NOT NULL,
	"max_cost" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."attempts" (
	"job_id" bigint NOT NULL,
	"id" bigint GENERATED ALWAYS AS IDENTITY (sequence name "weir"."attempts_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"ready_at" timestamp with time zone NOT NULL,
	"started_at" timestamp with time zone NOT NULL,
	"finished_at" timestamp with time zone NOT NULL,
	"outcome" text NOT NULL,
	"worker" text,
	"error" json,
	CONSTRAINT "attempts_job_id_id_pk" PRIMARY KEY("job_id","id")
);
--> statement-breakpoint
CREATE TABLE "weir"."cancellations" (
	"job_id" bigint PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."counts" (
	"state" text COLLATE "C" NOT NULL,
	"queue" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"jobs" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."delayed" (
	"job_id" bigint PRIMARY KEY NOT NULL,
	"ready_at" timestamp with time zone NOT NULL,
	"queue" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"group_name" text COLLATE "C" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."finished" (
	"job_id" bigint PRIMARY KEY NOT NULL,
	"started_at" timestamp with time zone,
	"finished_at" timestamp with time zone NOT NULL,
	"state" text COLLATE "C" NOT NULL,
	"queue" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"group_name" text COLLATE "C" NOT NULL,
	"worker" text,
	"error" text,
	"result" json
);
--> statement-breakpoint
CREATE TABLE "weir"."jobs" (
	"id" bigint PRIMARY KEY NOT NULL,
	"ticket" bigint NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"ready_at" timestamp with time zone NOT NULL,
	"run_id" bigint,
	"priority" integer NOT NULL,
	"cost" integer NOT NULL,
	"concurrency_limit" integer,
	"max_attempts" integer NOT NULL,
	"spent_attempts" integer DEFAULT 0 NOT NULL,
	"crashes" integer DEFAULT 0 NOT NULL,
	"strikes" integer DEFAULT 0 NOT NULL,
	"has_unique_key" boolean DEFAULT false NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"queue" text COLLATE "C" NOT NULL,
	"group_name" text COLLATE "C" NOT NULL,
	"tags" text[],
	"unprepared" jsonb,
	"traceparent" text,
	"input" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."lanes" (
	"id" uuid PRIMARY KEY NOT NULL,
	"queue" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"group_name" text COLLATE "C" NOT NULL,
	"priority" integer NOT NULL,
	"concurrency_limit" integer,
	"mode" text COLLATE "C" NOT NULL,
	"waiting" integer NOT NULL,
	"head" bigint NOT NULL,
	"min_cost" integer NOT NULL,
	"max_cost" integer NOT NULL,
	"parked" boolean NOT NULL,
	"oversized" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."queue_turns" (
	"queue" text COLLATE "C" NOT NULL,
	"repertoire" bigint NOT NULL,
	"served_at" timestamp with time zone NOT NULL,
	CONSTRAINT "queue_turns_queue_repertoire_pk" PRIMARY KEY("queue","repertoire")
);
--> statement-breakpoint
CREATE TABLE "weir"."ready" (
	"lane_id" uuid NOT NULL,
	"ticket" bigint NOT NULL,
	"job_id" bigint NOT NULL,
	"cost" integer NOT NULL,
	"input_bytes" integer NOT NULL,
	CONSTRAINT "ready_lane_id_ticket_pk" PRIMARY KEY("lane_id","ticket")
);
--> statement-breakpoint
CREATE TABLE "weir"."refusals" (
	"gate" text COLLATE "C" PRIMARY KEY NOT NULL,
	"refused_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."reservations" (
	"lane_id" uuid PRIMARY KEY NOT NULL,
	"ticket" bigint NOT NULL,
	"since" timestamp with time zone NOT NULL,
	"cost" integer NOT NULL,
	"by_queue" boolean NOT NULL,
	"seen_at" timestamp with time zone NOT NULL,
	"gate" text COLLATE "C" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."turns" (
	"queue" text COLLATE "C" NOT NULL,
	"repertoire" bigint NOT NULL,
	"priority" integer NOT NULL,
	"group_name" text COLLATE "C" NOT NULL,
	"served_at" timestamp with time zone NOT NULL,
	CONSTRAINT "turns_queue_repertoire_priority_pk" PRIMARY KEY("queue","repertoire","priority")
);
--> statement-breakpoint
CREATE TABLE "weir"."rate_buckets" (
	"gate" text COLLATE "C" NOT NULL,
	"ends_at" timestamp with time zone NOT NULL,
	"last_start_at" timestamp with time zone NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"units" bigint NOT NULL,
	CONSTRAINT "rate_buckets_gate_ends_at_pk" PRIMARY KEY("gate","ends_at")
);
--> statement-breakpoint
CREATE TABLE "weir"."settings" (
	"scope" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"pattern" text GENERATED ALWAYS AS (case when strpos(name, '*') > 0 then replace(replace(replace(replace(name, '!', '!!'), '%', '!%'), '_', '!_'), '*', '%') end) STORED,
	"defaults" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"override" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"override_until" timestamp with time zone,
	"override_note" text,
	"paused" boolean DEFAULT false NOT NULL,
	"paused_until" timestamp with time zone,
	"pause_note" text,
	"version" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "settings_scope_name_pk" PRIMARY KEY("scope","name")
);
--> statement-breakpoint
CREATE TABLE "weir"."wakeups" (
	"due_at" timestamp with time zone NOT NULL,
	"scope" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"pattern" text
);
--> statement-breakpoint
CREATE TABLE "weir"."job_logs" (
	"job_id" bigint NOT NULL,
	"weight_so_far" bigint NOT NULL,
	"stored_at" timestamp with time zone NOT NULL,
	"lines" json NOT NULL,
	CONSTRAINT "job_logs_job_id_weight_so_far_pk" PRIMARY KEY("job_id","weight_so_far")
);
--> statement-breakpoint
CREATE TABLE "weir"."job_output" (
	"job_id" bigint PRIMARY KEY NOT NULL,
	"progress" double precision,
	"lines" bigint NOT NULL,
	"weight" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."flushes" (
	"id" uuid PRIMARY KEY NOT NULL,
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"queues" jsonb NOT NULL,
	"groups" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."gauges" (
	"scope" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"step" integer NOT NULL,
	"bucket" timestamp with time zone NOT NULL,
	"sampled_at" timestamp with time zone NOT NULL,
	"samples" integer NOT NULL,
	"partial_samples" integer NOT NULL,
	"waiting" bigint NOT NULL,
	"cost_in_use" bigint NOT NULL,
	CONSTRAINT "gauges_scope_name_step_bucket_pk" PRIMARY KEY("scope","name","step","bucket")
);
--> statement-breakpoint
CREATE TABLE "weir"."rollups" (
	"scope" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"step" integer NOT NULL,
	"bucket" timestamp with time zone NOT NULL,
	"handler" text COLLATE "C" NOT NULL,
	"tally" json NOT NULL,
	"ended" bigint NOT NULL,
	CONSTRAINT "rollups_scope_name_step_bucket_handler_pk" PRIMARY KEY("scope","name","step","bucket","handler")
);
--> statement-breakpoint
CREATE TABLE "weir"."duplicates" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."duplicates_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"job_id" bigint NOT NULL,
	"spec" json NOT NULL,
	"input" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."installation" (
	"sole" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"id" uuid DEFAULT gen_random_uuid() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."job_keys" (
	"hash" uuid PRIMARY KEY NOT NULL,
	"job_id" bigint NOT NULL,
	"is_unique" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."once_keys" (
	"hash" uuid PRIMARY KEY NOT NULL,
	"token" uuid NOT NULL,
	"worker_id" bigint NOT NULL,
	"job_id" bigint NOT NULL,
	"changed_at" timestamp with time zone NOT NULL,
	"state" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C",
	"key" text,
	"stopped_job_ids" bigint[],
	"result" json
);
--> statement-breakpoint
CREATE TABLE "weir"."footprints" (
	"name" text COLLATE "C" NOT NULL,
	"bucket" timestamp with time zone NOT NULL,
	"runs" bigint NOT NULL,
	"total_ms" bigint NOT NULL,
	"alone_bytes" bigint,
	"shared_bytes" bigint,
	CONSTRAINT "footprints_name_bucket_pk" PRIMARY KEY("name","bucket")
);
--> statement-breakpoint
CREATE TABLE "weir"."pool_decisions" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."pool_decisions_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"pool" text COLLATE "C" NOT NULL,
	"pool_host_id" uuid NOT NULL,
	"host" text NOT NULL,
	"from_workers" integer NOT NULL,
	"to_workers" integer NOT NULL,
	"min_workers" integer NOT NULL,
	"max_workers" integer NOT NULL,
	"reason" text NOT NULL,
	"message" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."pool_hosts" (
	"id" uuid PRIMARY KEY NOT NULL,
	"pool" text COLLATE "C" NOT NULL,
	"host" text NOT NULL,
	"pid" integer NOT NULL,
	"started_at" timestamp with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"queues" text[] NOT NULL,
	"restarts" integer DEFAULT 0 NOT NULL,
	"state" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."pool_sizes" (
	"pool" text COLLATE "C" NOT NULL,
	"at" timestamp with time zone NOT NULL,
	"workers" integer NOT NULL,
	"min_workers" integer NOT NULL,
	"max_workers" integer NOT NULL,
	CONSTRAINT "pool_sizes_pool_at_pk" PRIMARY KEY("pool","at")
);
--> statement-breakpoint
CREATE TABLE "weir"."branches" (
	"run_id" bigint NOT NULL,
	"job_id" bigint,
	"child_id" bigint,
	"cost" bigint NOT NULL,
	"started_at" timestamp with time zone,
	"finished_at" timestamp with time zone,
	"seq" integer NOT NULL,
	"item" integer NOT NULL,
	"undoable" boolean NOT NULL,
	"label" text,
	"outcome" text,
	"error" text,
	"value" json,
	"result" json,
	CONSTRAINT "branches_run_id_seq_item_pk" PRIMARY KEY("run_id","seq","item")
);
--> statement-breakpoint
CREATE TABLE "weir"."charges" (
	"run_id" bigint NOT NULL,
	"key" uuid NOT NULL,
	CONSTRAINT "charges_run_id_key_pk" PRIMARY KEY("run_id","key")
);
--> statement-breakpoint
CREATE TABLE "weir"."outlines" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"loaded_at" timestamp with time zone DEFAULT now() NOT NULL,
	"outline" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."run_events" (
	"run_id" bigint NOT NULL,
	"id" bigint GENERATED ALWAYS AS IDENTITY (sequence name "weir"."run_events_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"created_at" timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
	"job_id" bigint,
	"due_at" timestamp with time zone,
	"cost" integer,
	"kind" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C",
	"payload" json,
	CONSTRAINT "run_events_run_id_kind_id_pk" PRIMARY KEY("run_id","kind","id")
);
--> statement-breakpoint
CREATE TABLE "weir"."runs" (
	"id" bigint PRIMARY KEY NOT NULL,
	"root_id" bigint NOT NULL,
	"parent_id" bigint,
	"max_cost_units" bigint,
	"cost_units" bigint DEFAULT 0 NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL,
	"finished_at" timestamp with time zone,
	"wake_at" timestamp with time zone,
	"timer_job_id" bigint,
	"deadline_ms" double precision,
	"stopped_at" timestamp with time zone,
	"stopped_ms" double precision DEFAULT 0 NOT NULL,
	"parent_seq" integer,
	"parent_item" integer,
	"version" integer DEFAULT 0 NOT NULL,
	"seq" integer DEFAULT 0 NOT NULL,
	"needed" integer DEFAULT 0 NOT NULL,
	"done" integer DEFAULT 0 NOT NULL,
	"max_transitions" integer,
	"transitions" integer DEFAULT 0 NOT NULL,
	"max_for_each_items" integer,
	"for_each_items" integer DEFAULT 0 NOT NULL,
	"max_state_bytes" integer,
	"state_bytes" integer NOT NULL,
	"max_started_workflows" integer,
	"started_workflows" integer DEFAULT 0 NOT NULL,
	"fails_over_budget" boolean,
	"paused" boolean DEFAULT false NOT NULL,
	"undoable" boolean DEFAULT false NOT NULL,
	"kind" text COLLATE "C" NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"queue" text COLLATE "C",
	"phase" text COLLATE "C" DEFAULT 'running' NOT NULL,
	"hold" json,
	"status" text COLLATE "C" GENERATED ALWAYS AS (case when finished_at is not null then phase when hold is not null then 'over_budget' when paused then 'paused' else phase end) STORED NOT NULL,
	"ending" text,
	"step" text,
	"missing" text,
	"outline_id" text,
	"key_hash" uuid,
	"traceparent" text,
	"hints" json,
	"position" json,
	"error" json,
	"state" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."transitions" (
	"run_id" bigint NOT NULL,
	"entered_at" timestamp with time zone NOT NULL,
	"left_at" timestamp with time zone,
	"cost" bigint NOT NULL,
	"seq" integer NOT NULL,
	"items" integer NOT NULL,
	"kind" text NOT NULL,
	"step" text,
	"outcome" text,
	"detail" json,
	"error" json,
	"change" json,
	CONSTRAINT "transitions_run_id_seq_pk" PRIMARY KEY("run_id","seq")
);
--> statement-breakpoint
CREATE TABLE "weir"."schedule_ticks" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."schedule_ticks_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"schedule" text COLLATE "C" NOT NULL,
	"scheduled_for" timestamp with time zone NOT NULL,
	"recorded_at" timestamp with time zone DEFAULT now() NOT NULL,
	"outcome" text NOT NULL,
	"requested_by" text,
	"missed" integer DEFAULT 0 NOT NULL,
	"first_missed_at" timestamp with time zone,
	"job_id" bigint,
	"run_id" bigint,
	"error" text
);
--> statement-breakpoint
CREATE TABLE "weir"."schedules" (
	"name" text COLLATE "C" PRIMARY KEY NOT NULL,
	"cron" text NOT NULL,
	"timezone" text NOT NULL,
	"kind" text NOT NULL,
	"target" text NOT NULL,
	"overlap" text NOT NULL,
	"since" timestamp with time zone NOT NULL,
	"next_at" timestamp with time zone,
	"firing_until" timestamp with time zone,
	"paused" boolean DEFAULT false NOT NULL,
	"paused_until" timestamp with time zone,
	"pause_note" text,
	"removed_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "weir"."leases" (
	"worker_id" bigint NOT NULL,
	"channel" integer NOT NULL,
	"version" bigint DEFAULT 0 NOT NULL,
	"draining" boolean DEFAULT false NOT NULL,
	"promised" integer DEFAULT 0 NOT NULL,
	"last_claimed" integer DEFAULT 0 NOT NULL,
	"starting" bigint[],
	CONSTRAINT "leases_worker_id_channel_pk" PRIMARY KEY("worker_id","channel")
);
--> statement-breakpoint
CREATE TABLE "weir"."maintenance" (
	"task" text PRIMARY KEY NOT NULL,
	"due_at" timestamp with time zone NOT NULL,
	"succeeded_at" timestamp with time zone,
	"every_ms" integer DEFAULT 0 NOT NULL,
	"first_run_at" timestamp with time zone DEFAULT now() NOT NULL,
	"failed_at" timestamp with time zone,
	"error" text
);
--> statement-breakpoint
CREATE TABLE "weir"."releases" (
	"id" text PRIMARY KEY NOT NULL,
	"first_seen_at" timestamp with time zone DEFAULT now() NOT NULL,
	"current" boolean DEFAULT false NOT NULL,
	"settings" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "weir"."workers" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "weir"."workers_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"started_at" timestamp with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"host" text NOT NULL,
	"pid" integer NOT NULL,
	"pool" text NOT NULL,
	"pool_host_id" uuid,
	"release_id" text NOT NULL,
	"concurrency" integer NOT NULL,
	"queues" text[] NOT NULL,
	"handlers" text[] NOT NULL,
	"repertoire" bigint NOT NULL,
	"memory_bytes" bigint,
	"deferred" jsonb DEFAULT '{}'::jsonb NOT NULL
);
--> statement-breakpoint
ALTER TABLE "weir"."accounts" ADD CONSTRAINT "accounts_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "weir"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "weir"."sessions" ADD CONSTRAINT "sessions_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "weir"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "weir"."schedule_ticks" ADD CONSTRAINT "schedule_ticks_schedule_schedules_name_fk" FOREIGN KEY ("schedule") REFERENCES "weir"."schedules"("name") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "alert_deliveries_pending" ON "weir"."alert_deliveries" USING btree ("channel","id") WHERE next_attempt_at is not null;--> statement-breakpoint
CREATE INDEX "alert_deliveries_by_channel" ON "weir"."alert_deliveries" USING btree ("channel","id");--> statement-breakpoint
CREATE INDEX "alert_deliveries_by_alert" ON "weir"."alert_deliveries" USING gin ("alert_ids");--> statement-breakpoint
CREATE UNIQUE INDEX "alerts_unresolved" ON "weir"."alerts" USING btree ("key") WHERE resolved_at is null;--> statement-breakpoint
CREATE INDEX "alerts_resolved" ON "weir"."alerts" USING btree ("resolved_at","id") WHERE resolved_at is not null;--> statement-breakpoint
CREATE INDEX "audit_by_kind" ON "weir"."audit" USING btree ("kind","at");--> statement-breakpoint
CREATE INDEX "audit_by_actor" ON "weir"."audit" USING btree ("actor","at");--> statement-breakpoint
CREATE INDEX "audit_by_actor_and_kind" ON "weir"."audit" USING btree ("actor","kind","at");--> statement-breakpoint
CREATE INDEX "audit_by_target" ON "weir"."audit" USING btree ("target","at");--> statement-breakpoint
CREATE INDEX "audit_by_action" ON "weir"."audit" USING btree ("action","at");--> statement-breakpoint
CREATE INDEX "audit_by_time" ON "weir"."audit" USING btree ("at");--> statement-breakpoint
CREATE INDEX "accounts_by_user" ON "weir"."accounts" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "sessions_by_user" ON "weir"."sessions" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "batch_members_by_state" ON "weir"."batch_members" USING btree ("batch_id","state","job_id") WHERE batch_id is not null;--> statement-breakpoint
CREATE INDEX "batches_by_status" ON "weir"."batches" USING btree ("status","id");--> statement-breakpoint
CREATE INDEX "batches_by_end" ON "weir"."batches" USING btree ("finished_at") WHERE finished_at is not null;--> statement-breakpoint
CREATE INDEX "batches_swept" ON "weir"."batches" USING btree ("id") WHERE sweep is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "bulk_actions_by_key" ON "weir"."bulk_actions" USING btree ("key") WHERE key is not null;--> statement-breakpoint
CREATE INDEX "bulk_actions_running" ON "weir"."bulk_actions" USING btree ("id") WHERE status = 'running';--> statement-breakpoint
CREATE INDEX "bulk_actions_by_time" ON "weir"."bulk_actions" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "cause_buckets_by_time" ON "weir"."cause_buckets" USING btree ("step","bucket");--> statement-breakpoint
CREATE INDEX "causes_by_size" ON "weir"."causes" USING btree ("jobs","id") WHERE jobs > 0;--> statement-breakpoint
CREATE INDEX "causes_by_time" ON "weir"."causes" USING btree ("last_seen_at","id") WHERE jobs > 0;--> statement-breakpoint
CREATE INDEX "causes_cleared" ON "weir"."causes" USING btree ("last_seen_at") WHERE jobs <= 0;--> statement-breakpoint
CREATE INDEX "failures_by_cause" ON "weir"."failures" USING btree ("cause","finished_at","job_id");--> statement-breakpoint
CREATE INDEX "delayed_by_time" ON "weir"."delayed" USING btree ("ready_at","job_id");--> statement-breakpoint
CREATE INDEX "delayed_by_handler" ON "weir"."delayed" USING btree ("queue","name","ready_at","job_id");--> statement-breakpoint
CREATE INDEX "delayed_by_group" ON "weir"."delayed" USING btree ("group_name","ready_at","job_id") WHERE group_name <> '';--> statement-breakpoint
CREATE INDEX "finished_by_handler" ON "weir"."finished" USING btree (hashtextextended(name, hashtextextended(queue, hashtextextended(state, 0))),"finished_at","job_id");--> statement-breakpoint
CREATE INDEX "finished_by_group" ON "weir"."finished" USING btree (hashtextextended(group_name, hashtextextended(state, 0)),"finished_at","job_id") WHERE group_name <> '';--> statement-breakpoint
CREATE INDEX "jobs_by_tag" ON "weir"."jobs" USING gin ("tags") WHERE tags is not null;--> statement-breakpoint
CREATE INDEX "jobs_by_run" ON "weir"."jobs" USING btree ("run_id") WHERE run_id is not null;--> statement-breakpoint
CREATE INDEX "lanes_open" ON "weir"."lanes" USING btree ("queue","name","mode","priority","group_name") WHERE not parked;--> statement-breakpoint
CREATE INDEX "lanes_parked" ON "weir"."lanes" USING btree ("queue","name") WHERE parked;--> statement-breakpoint
CREATE INDEX "lanes_by_group" ON "weir"."lanes" USING btree ("group_name","name");--> statement-breakpoint
CREATE INDEX "lanes_oversized" ON "weir"."lanes" USING btree ("id") WHERE oversized;--> statement-breakpoint
CREATE INDEX "lanes_unprepared" ON "weir"."lanes" USING btree ("id") WHERE mode = 'prepare';--> statement-breakpoint
CREATE INDEX "reservations_by_gate" ON "weir"."reservations" USING btree ("gate");--> statement-breakpoint
CREATE INDEX "reservations_of_queues" ON "weir"."reservations" USING btree ("lane_id") WHERE by_queue;--> statement-breakpoint
CREATE INDEX "rate_buckets_by_expiry" ON "weir"."rate_buckets" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "settings_patterns" ON "weir"."settings" USING btree ("scope") WHERE pattern is not null;--> statement-breakpoint
CREATE INDEX "wakeups_by_time" ON "weir"."wakeups" USING btree ("due_at");--> statement-breakpoint
CREATE INDEX "wakeups_by_name" ON "weir"."wakeups" USING btree ("name","due_at");--> statement-breakpoint
CREATE INDEX "gauges_by_time" ON "weir"."gauges" USING btree ("step","scope","bucket");--> statement-breakpoint
CREATE INDEX "rollups_by_time" ON "weir"."rollups" USING btree ("step","scope","bucket");--> statement-breakpoint
CREATE INDEX "job_keys_by_job" ON "weir"."job_keys" USING btree ("job_id");--> statement-breakpoint
CREATE INDEX "once_keys_by_age" ON "weir"."once_keys" USING btree ("changed_at");--> statement-breakpoint
CREATE INDEX "once_keys_in_doubt" ON "weir"."once_keys" USING btree ("name") WHERE name is not null;--> statement-breakpoint
CREATE INDEX "pool_decisions_by_time" ON "weir"."pool_decisions" USING btree ("pool","at");--> statement-breakpoint
CREATE INDEX "branches_by_job" ON "weir"."branches" USING btree ("job_id") WHERE job_id is not null;--> statement-breakpoint
CREATE INDEX "outlines_by_name" ON "weir"."outlines" USING btree ("name","loaded_at");--> statement-breakpoint
CREATE INDEX "runs_by_status" ON "weir"."runs" USING btree ("kind","status","id");--> statement-breakpoint
CREATE INDEX "runs_by_name" ON "weir"."runs" USING btree ("name","status","id");--> statement-breakpoint
CREATE INDEX "runs_by_parent" ON "weir"."runs" USING btree ("parent_id","parent_seq","id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "runs_finished" ON "weir"."runs" USING btree ("phase","finished_at") WHERE finished_at is not null;--> statement-breakpoint
CREATE INDEX "runs_held" ON "weir"."runs" USING btree ("root_id") WHERE hold is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "runs_by_key" ON "weir"."runs" USING btree ("key_hash") WHERE key_hash is not null;--> statement-breakpoint
CREATE INDEX "schedule_ticks_in_order" ON "weir"."schedule_ticks" USING btree ("schedule","id");--> statement-breakpoint
CREATE UNIQUE INDEX "schedule_ticks_once" ON "weir"."schedule_ticks" USING btree ("schedule","scheduled_for") WHERE requested_by is null;--> statement-breakpoint
CREATE UNIQUE INDEX "schedule_ticks_requested" ON "weir"."schedule_ticks" USING btree ("schedule") WHERE outcome = 'requested';